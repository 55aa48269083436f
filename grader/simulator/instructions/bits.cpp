// Logic, shifts and bit fields.
#include <algorithm>
#include <bit>
#include <functional>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/lanewise.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t not_found = 0xffffffff;

template <class T, class Operation>
T combine(T a, T b) {
  return Operation{}(a, b);
}

template <class Operation>
void combine_predicates(const Instruction& instruction, Lanes& lanes) {
  lanes.write_predicate(instruction.destinations[0],
                        Operation{}(lanes.read_predicate(instruction.sources[0]),
                                    lanes.read_predicate(instruction.sources[1])));
}

template <class Operation>
Handler logic_handler(Type type) {
  if (type == Type::pred) return combine_predicates<Operation>;
  return by_width(type, []<class T>(T) { return vectorised<combine<T, Operation>>(); });
}

void decode_logic(Decoder& decoder, std::string_view opcode) {
  const Type type = take_type_among(decoder, {Type::pred, Type::b16, Type::b32, Type::b64});
  Instruction& instruction = decoder.instruction;
  if (opcode == "not") {
    list_operands(decoder, type, {type});
    decoder.literal_source(~std::uint64_t{0}, type);
  } else {
    list_operands(decoder, type, {type, type});
  }
  if (opcode == "and") {
    instruction.handler = logic_handler<std::bit_and<>>(type);
  } else if (opcode == "or") {
    instruction.handler = logic_handler<std::bit_or<>>(type);
  } else {
    instruction.handler = logic_handler<std::bit_xor<>>(type);
  }
}

template <class T>
T shift_left(T a, std::uint32_t count) {
  return count < 8 * sizeof(T) ? a << count : 0;
}

template <class T>
T shift_right(T a, std::uint32_t count) {
  constexpr std::uint32_t last_bit = 8 * sizeof(T) - 1;
  const T shifted = a >> std::min(count, last_bit);
  return std::is_signed_v<T> || count <= last_bit ? shifted : 0;
}

/// Shifting by one count for all lanes is both far more common and far easier to vectorise.
template <auto shift, class T>
[[gnu::flatten]] void shift_by_literal(const Instruction& instruction, Lanes& lanes) {
  const auto* values = lanes.read<T>(instruction.sources[0]);
  const std::uint32_t count = *lanes.read<std::uint32_t>(instruction.sources[1]);
  if (count >= 8 * sizeof(T)) __builtin_unreachable();
  compute_lanes<T>(instruction, lanes, [=](unsigned lane) { return shift(values[lane], count); });
}

void decode_shift(Decoder& decoder, bool left) {
  const Type type = take_integer_type(decoder);
  list_operands(decoder, type, {type, Type::u32});
  const ptx::Operand& count = decoder.operand(2);
  const bool literal = count.kind == ptx::Operand::Kind::integer && count.value < bits_of(type);
  const auto choose = [literal]<class T, T (*shift)(T, std::uint32_t)>() -> Handler {
    if (literal) return fastest<shift_by_literal<shift, T>>();
    if constexpr (sizeof(T) == 4) return vectorised<shift>();
    return lanewise<shift>;
  };
  decoder.instruction.handler =
      left ? by_width(type,
                      [&]<class T>(T) { return choose.template operator()<T, shift_left<T>>(); })
           : by_integer(
                 type, [&]<class T>(T) { return choose.template operator()<T, shift_right<T>>(); });
}

/// The low `count` bits, for any count.
std::uint64_t low_bits(std::uint64_t count) {
  return shift_left<std::uint64_t>(1, count) - 1;
}

/// A count of bits under .clamp (mode 0) or .wrap (mode 1).
std::uint64_t limited(const Variant& variant, std::uint64_t count) {
  return variant.mode == 0 ? std::min<std::uint64_t>(count, 32) : count % 32;
}

std::uint64_t funnel_left(const Variant& variant, const Values& v) {
  return (v[1] << 32 | v[0]) << limited(variant, v[2]) >> 32;
}

std::uint64_t funnel_right(const Variant& variant, const Values& v) {
  return (v[1] << 32 | v[0]) >> limited(variant, v[2]);
}

std::uint64_t bit_mask(const Variant& variant, const Values& v) {
  return low_bits(limited(variant, v[1])) << limited(variant, v[0]);
}

std::uint64_t extend_low_bits(const Variant& variant, const Values& v) {
  const std::uint64_t bits = limited(variant, v[1]);
  return bits == 0 ? 0 : extend(v[0], bits, is_signed(variant.result));
}

std::uint64_t logical_not(const Variant&, const Values& v) {
  return v[0] == 0;
}

std::uint64_t population_count(const Variant&, const Values& v) {
  return std::popcount(v[0]);
}

std::uint64_t leading_zeros(const Variant& variant, const Values& v) {
  return bits_of(variant.sources[0]) - std::bit_width(v[0]);
}

std::uint64_t reverse(const Variant& variant, const Values& v) {
  std::uint64_t bits = __builtin_bswap64(v[0]);
  bits = (bits & 0xf0f0f0f0f0f0f0f0) >> 4 | (bits & 0x0f0f0f0f0f0f0f0f) << 4;
  bits = (bits & 0xcccccccccccccccc) >> 2 | (bits & 0x3333333333333333) << 2;
  bits = (bits & 0xaaaaaaaaaaaaaaaa) >> 1 | (bits & 0x5555555555555555) << 1;
  return bits >> (64 - bits_of(variant.result));
}

std::uint64_t find_leading_bit(const Variant& variant, const Values& v) {
  const Type type = variant.sources[0];
  const std::uint64_t width = std::bit_width(integer_value(v[0], type) < 0 ? ~v[0] : v[0]);
  if (width == 0) return not_found;
  const bool as_shift_amount = variant.mode != 0;
  return as_shift_amount ? bits_of(type) - width : width - 1;
}

std::uint64_t find_nth_set_bit(const Variant&, const Values& v) {
  const auto offset = static_cast<std::int64_t>(v[2]);
  if (offset == 0) return v[1] < 32 && has_lane(v[0], v[1]) ? v[1] : not_found;
  const int step = offset > 0 ? 1 : -1;
  std::int64_t wanted = offset * step;
  for (std::uint64_t position = v[1]; position < 32; position += step) {
    if (has_lane(v[0], position) && --wanted == 0) return position;
  }
  return not_found;
}

std::uint64_t extract_field(const Variant& variant, const Values& v) {
  const unsigned position = v[1] & 0xff;
  const unsigned length = v[2] & 0xff;
  if (length == 0) return 0;
  const Int128 shifted = integer_value(v[0], variant.result) >> std::min(position, 64U);
  return extend(shifted, std::min(length, 64U), is_signed(variant.result));
}

std::uint64_t insert_field(const Variant&, const Values& v) {
  const unsigned position = v[2] & 0xff;
  const std::uint64_t mask = shift_left(low_bits(v[3] & 0xff), position);
  return (v[1] & ~mask) | (shift_left(v[0], position) & mask);
}

std::uint64_t permute_bytes(const Variant& variant, const Values& v) {
  // The selectors that .f4e, .b4e, .rc8, .ecl, .ecr and .rc16 make of the control's low two bits.
  static constexpr std::uint16_t selectors[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  const std::uint64_t control = variant.mode == 0 ? v[2] : selectors[variant.mode - 1][v[2] & 3];
  const std::uint64_t bytes = v[1] << 32 | v[0];
  std::uint64_t result = 0;
  for (unsigned place = 0; place < 4; ++place) {
    const unsigned selector = control >> 4 * place;
    std::uint64_t byte = bytes >> 8 * (selector & 7) & 0xff;
    if ((selector & 8) != 0) byte = byte >= 0x80 ? 0xff : 0;
    result |= byte << 8 * place;
  }
  return result;
}

std::uint64_t look_up_logic(const Variant&, const Values& v) {
  std::uint64_t result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if (!has_lane(v[3], row)) continue;
    result |= (row & 4 ? v[0] : ~v[0]) & (row & 2 ? v[1] : ~v[1]) & (row & 1 ? v[2] : ~v[2]);
  }
  return result;
}

Variant take_limit(Decoder& decoder) {
  return {.mode = static_cast<std::uint8_t>(take_required(decoder, {"clamp", "wrap"}))};
}

/// The instructions that exist for 32 bits only.
bool decode_word_operation(Decoder& decoder, std::string_view opcode) {
  constexpr Type word = Type::b32;
  if (opcode == "shf") {
    const ScalarFunction shift =
        take_required(decoder, {"l", "r"}) == 0 ? funnel_left : funnel_right;
    use_scalar(decoder, shift, word, {word, word, word}, take_limit(decoder));
  } else if (opcode == "bmsk") {
    use_scalar(decoder, bit_mask, word, {word, word}, take_limit(decoder));
  } else if (opcode == "fns") {
    use_scalar(decoder, find_nth_set_bit, word, {word, word, Type::s32});
  } else if (opcode == "lop3") {
    use_scalar(decoder, look_up_logic, word, {word, word, word, word});
  } else if (opcode == "prmt") {
    const auto mode = decoder.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    use_scalar(decoder, permute_bytes, word, {word, word, word},
               {.mode = static_cast<std::uint8_t>(mode ? *mode + 1 : 0)});
  } else {
    return false;
  }
  take_type_among(decoder, {word});
  return true;
}

bool decode_field_operation(Decoder& decoder, std::string_view opcode) {
  constexpr Type count = Type::u32;
  const auto bit_type = [&decoder] { return take_type_among(decoder, {Type::b32, Type::b64}); };
  if (opcode == "popc" || opcode == "clz") {
    use_scalar(decoder, opcode == "popc" ? population_count : leading_zeros, count, {bit_type()});
  } else if (opcode == "brev") {
    const Type type = bit_type();
    use_scalar(decoder, reverse, type, {type});
  } else if (opcode == "bfind") {
    use_scalar(decoder, find_leading_bit, count, {take_integer_type(decoder, 4)},
               {.mode = decoder.take("shiftamt")});
  } else if (opcode == "bfe") {
    const Type type = take_integer_type(decoder, 4);
    use_scalar(decoder, extract_field, type, {type, count, count});
  } else if (opcode == "bfi") {
    const Type type = bit_type();
    use_scalar(decoder, insert_field, type, {type, type, count, count});
  } else if (opcode == "szext") {
    const Type type = take_type_among(decoder, {Type::u32, Type::s32});
    use_scalar(decoder, extend_low_bits, type, {type, count}, take_limit(decoder));
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool decode_bits(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "and" || opcode == "or" || opcode == "xor" || opcode == "not") {
    decode_logic(decoder, opcode);
  } else if (opcode == "shl" || opcode == "shr") {
    decode_shift(decoder, opcode == "shl");
  } else if (opcode == "cnot") {
    const Type type = take_integer_type(decoder);
    use_scalar(decoder, logical_not, type, {type});
  } else {
    return decode_word_operation(decoder, opcode) || decode_field_operation(decoder, opcode);
  }
  return true;
}

}  // namespace pmpp::simulator
