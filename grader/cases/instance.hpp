#pragma once

#include <vector>

#include "grader/cases/task.hpp"
#include "grader/support/shared_memory.hpp"

namespace pmpp {

struct ArgumentData {
  Parameter parameter;
  Extents extents;  // none for a scalar
  std::size_t count = 0;
  std::size_t slack =
      0;  // elements beyond `count` in `contents`, for a call's window to slide over
  SharedMemory contents;  // empty for an output

  std::size_t bytes() const;
  bool is_filled() const { return parameter.role != Role::output; }
  bool is_array_input() const { return is_filled() && parameter.role != Role::scalar; }
  bool is_compared() const {
    return parameter.role == Role::output || parameter.role == Role::in_place;
  }
};

/// Per argument, the element of its contents at which a call's window starts.
using Offsets = std::vector<std::uint64_t>;

/// The inputs of one case, in memory that a worker can read but not change.
class Instance {
 public:
  Instance(const Task& task, const Case& planned, std::uint64_t seed);

  const Case& planned() const { return case_; }
  const std::vector<ArgumentData>& arguments() const { return arguments_; }
  std::size_t index_of(std::string_view name) const;
  std::uint64_t input_bytes() const;

  /// Puts other contents, of the same size, in an input's place.
  void replace(std::size_t argument, std::string_view bytes);

  Offsets first_window() const { return Offsets(arguments_.size()); }
  Offsets draw_window(Random& random) const;
  Arguments view(const Offsets& offsets) const;

 private:
  Case case_;
  std::vector<ArgumentData> arguments_;
};

}  // namespace pmpp
