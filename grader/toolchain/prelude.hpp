#pragma once

#include <string>
#include <unordered_map>

#include "grader/toolchain/declarations.hpp"

namespace pmpp {

/// The headers that nvcc puts before every file, preprocessed. Reading them is most of a small
/// file's compile time, though it uses a few dozen of their thousands of declarations.
class Prelude {
 public:
  explicit Prelude(std::string text);
  Prelude(const Prelude&) = delete;
  Prelude& operator=(const Prelude&) = delete;

  /// Without the declarations that the preprocessed `code` cannot reach by any name. The others
  /// keep their lines and columns.
  std::string pruned_for(std::string_view code) const;

 private:
  std::vector<bool> reached_from(std::string_view code) const;

  std::string text_;
  std::vector<Declaration> declarations_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> declarations_by_name_;
};

}  // namespace pmpp
