#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "grader/simulator/observers/names/debug_image.hpp"
#include "grader/simulator/ptx/syntax.hpp"

struct Dwarf;
struct Elf;

namespace pmpp::simulator {

using TypeId = std::uint64_t;  // 0 if unknown

/// A variable, parameter or member of a struct.
struct Declaration {
  std::string name;
  TypeId type = 0;
  std::uint64_t offset = 0;  // in its depot or struct
  int line = 0;
};

/// A type, seen through its aliases and qualifiers.
struct DataType {
  enum class Kind : std::uint8_t { other, pointer, array, record };
  Kind kind = Kind::other;
  std::uint64_t size = 0;             // 0 if unknown
  TypeId element = 0;                 // what a pointer points to, or an array's innermost element
  std::vector<std::uint64_t> counts;  // an array's dimensions; 0 for `[]`
  std::vector<Declaration> members;   // a base class has no name
};

/// What the DWARF of a -G module says. Where it is missing or damaged, the answers are empty.
class DebugInfo {
 public:
  explicit DebugInfo(const ptx::Module& module);

  /// The variables that lie at a PTX symbol: one, or a depot's many.
  [[nodiscard]] std::vector<Declaration> variables_at(std::string_view symbol) const;
  [[nodiscard]] std::vector<Declaration> parameters(std::string_view function) const;
  /// The variable that a function keeps in a register at some time, such as "%f1".
  [[nodiscard]] Declaration variable_in(std::string_view function, std::string_view name) const;
  [[nodiscard]] DataType type(TypeId id) const;

 private:
  struct Closer {
    void operator()(Elf* elf) const;
    void operator()(Dwarf* dwarf) const;
  };
  struct Placement {
    std::uint64_t entry;
    std::uint64_t offset;
  };

  DebugImage image_;
  std::unique_ptr<Elf, Closer> elf_;
  std::unique_ptr<Dwarf, Closer> dwarf_;
  std::unordered_map<std::string_view, std::uint64_t> functions_;
  std::unordered_map<std::string_view, std::vector<Placement>> variables_;
};

}  // namespace pmpp::simulator
