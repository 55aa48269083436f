#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/simulator/device/instruction.hpp"
#include "grader/simulator/ptx/syntax.hpp"

namespace pmpp::simulator {

class FunctionBuilder;

/// Turns one PTX statement into an Instruction. Take the modifiers that you understand, list the
/// operands and set a handler. A modifier left untaken, or an operand of the wrong shape, makes the
/// instruction unsupported, which is reported only if it is ever executed.
///
///     const Type type = decoder.take_type();
///     decoder.destination(0, type);
///     decoder.source(1, type);
///     decoder.instruction.handler = fastest<negate<float>>();
class Decoder {
 public:
  Decoder(FunctionBuilder& function, const ptx::Statement& statement);

  Instruction instruction;

  /// "ld" of "ld.global.f32".
  [[nodiscard]] std::string_view opcode() const { return opcode_; }

  // Modifiers are named without their dot, and may be taken in any order.
  [[nodiscard]] bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// Takes the leftmost modifier that is among `choices`, and gives its place in `choices`.
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> choices);
  /// Takes the leftmost type that is left. Having none is unsupported.
  Type take_type();
  /// Generic if the statement names no space.
  Space take_space();

  [[nodiscard]] std::size_t operand_count() const { return statement_.operands.size(); }
  [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;

  // Each call appends to the instruction's sources or destinations; a {vector} appends all its
  // elements. The handler then always finds lanes as wide as Stored<type>: literals are converted,
  // wider registers are cut or extended, and `_` goes nowhere. For p|q, pass each element.
  void source(const ptx::Operand& operand, Type type);
  void destination(const ptx::Operand& operand, Type type);
  void source(std::size_t index, Type type) { source(operand(index), type); }
  void destination(std::size_t index, Type type) { destination(operand(index), type); }
  /// A source that the statement does not spell out.
  void literal_source(std::uint64_t bits, Type type);
  /// The carry flag of add.cc and its kin, as a predicate.
  void carry_source();
  void carry_destination();
  /// [base+offset]: appends the base as a source; the offset goes to instruction.constant.
  void address_source(std::size_t index, Space space, Type width = Type::u64);
  /// What stands between an address's brackets.
  [[nodiscard]] const ptx::Operand& address(std::size_t index) const;

  [[noreturn]] void unsupported(std::string_view why = {}) const;

  /// For the instructions that need names and labels: control flow and memory.
  [[nodiscard]] FunctionBuilder& function() const { return function_; }

 private:
  friend class FunctionBuilder;

  FunctionBuilder& function_;
  const ptx::Statement& statement_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  std::vector<Operand> sources_;
  std::vector<Operand> destinations_;
};

/// Decodes the register-to-register instructions, wmma and tex (see ../instructions/).
/// Returns false for an opcode that it does not know.
bool decode_arithmetic(Decoder& decoder);

}  // namespace pmpp::simulator
