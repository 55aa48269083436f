#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "grader/simulator/ptx/type.hpp"

// A PTX file as it was written. Every string_view points into Module::text.
namespace pmpp::simulator::ptx {

/// Text that is not PTX, or is past a limit. The message names the line of the PTX.
struct ParseError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : std::uint8_t {
    name,     // a register, variable, function, label or `_`, plus `value`
    integer,  // `value`
    float32,  // the bits in `value`
    float64,
    address,  // [elements...]: one name or integer, or a texture and its coordinates
    vector,   // {elements...}
    pair,     // a|b
    list,     // (elements...)
  };
  Kind kind = Kind::name;
  bool negated = false;  // !p
  std::string_view name;
  std::uint64_t value = 0;
  std::vector<Operand> elements;
};

/// A number's bits when it is used as a `type`.
std::uint64_t literal_bits(const Operand& literal, Type type);

/// A `.loc` directive.
struct Location {
  unsigned file = 0;
  int line = 0;
  int inlined_at = -1;  // an earlier entry of Function::locations, or -1
};

struct Statement {
  std::string_view mnemonic;  // "ld.global.f32"
  std::string_view guard;     // a predicate's name, or empty
  bool guard_negated = false;
  std::vector<Operand> operands;
  int location = -1;  // in Function::locations
  unsigned scope = 0;
};

/// A place in an initialiser that holds the address of a variable or function.
struct Relocation {
  std::uint64_t offset = 0;
  unsigned size = 8;
  unsigned shift = 0;  // in bits, when one byte of the address is wanted
  std::string_view symbol;
  std::uint64_t addend = 0;
};

struct Variable {
  std::string_view name;
  Space space = Space::global;
  Type type = Type::b8;
  std::uint64_t size = 0;  // in bytes; 0 for `extern name[]`
  unsigned alignment = 1;
  bool is_extern = false;
  bool is_managed = false;
  unsigned scope = 0;
  std::vector<std::byte> initial;  // may be shorter than `size`: the rest is zero
  std::vector<Relocation> relocations;
};

/// `.reg .f32 %f<12>` declares %f0 to %f11; a count of 0 declares the name itself.
struct Registers {
  std::string_view name;
  Type type = Type::b32;
  unsigned count = 0;
  unsigned scope = 0;
};

struct Label {
  std::string_view name;
  unsigned statement = 0;  // the one that follows it
  unsigned scope = 0;
  std::vector<std::string_view> targets;  // of a `.branchtargets` list
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool is_defined = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::uint64_t max_threads = 0;               // from __launch_bounds__; 0 if not given
  std::array<unsigned, 3> required_threads{};  // zeros if not given
  std::vector<unsigned> scope_parents{0};      // scope 0 is the body; each `{` opens another
  std::vector<Registers> registers;
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Location> locations;
  std::vector<Statement> statements;
};

/// A `.section`, such as .debug_info, left as the text between its braces.
struct Section {
  std::string_view name;
  std::string_view body;
};

struct Module {
  std::unique_ptr<const std::string> text;
  std::map<unsigned, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;  // a definition replaces its declarations
  std::vector<Section> sections;
};

inline constexpr std::size_t max_text_bytes = std::size_t{256} << 20;

/// Throws ParseError.
Module parse(std::string text);

}  // namespace pmpp::simulator::ptx
