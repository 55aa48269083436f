#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "grader/simulator/device/decoder.hpp"
#include "grader/simulator/instructions/float_format.hpp"

// The cheap-to-build way to run an instruction: one function for all its types and modifiers,
// called for each active lane.
namespace pmpp::simulator {

/// Everything that sets one instruction apart from others with the same opcode.
struct Variant {
  Type result = Type::b32;
  std::array<Type, 4> sources{};
  Rounding rounding = Rounding::nearest;
  bool flush : 1 = false;     // .ftz
  bool saturate : 1 = false;  // .sat
  bool relu : 1 = false;
  bool finite : 1 = false;  // .satfinite
  std::uint8_t mode = 0;    // the opcode's own
};

/// One lane's sources, each extended to 64 bits by its type's sign. Floats are their bits.
using Values = std::array<std::uint64_t, 4>;
using ScalarFunction = std::uint64_t (*)(const Variant&, const Values&);

/// Lists the operands and makes `function` the instruction's meaning.
void use_scalar(Decoder& decoder, ScalarFunction function, Type result,
                std::initializer_list<Type> sources, Variant variant = {});

PerLane<std::uint64_t> read_extended(const Lanes& lanes, const Operand& operand, Type type);
void write_truncated(Lanes& lanes, const Operand& operand, Type type,
                     const PerLane<std::uint64_t>& values);

/// Holds any 64-bit integer, signed or not.
__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

inline unsigned bits_of(Type type) {
  return 8 * size_of(type);
}

/// The number that an extended value of `type` stands for.
inline Int128 integer_value(std::uint64_t value, Type type) {
  return is_signed(type) ? Int128{static_cast<std::int64_t>(value)} : Int128{value};
}

/// The low `bits` bits of `value`, 1 to 64 of them, extended.
inline std::uint64_t extend(std::uint64_t value, unsigned bits, bool with_sign) {
  value <<= 64 - bits;
  return with_sign ? static_cast<std::int64_t>(value) >> (64 - bits) : value >> (64 - bits);
}

/// The nearest number to `value` that an integer of `bits` bits can hold.
std::uint64_t saturate_integer(Int128 value, unsigned bits, bool with_sign);

/// The upper half of the product of the first two values.
std::uint64_t high_product(Type type, const Values& values);

}  // namespace pmpp::simulator
