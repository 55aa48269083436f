// Arithmetic on the bytes and halves of a word: dot products and the video instructions.
// Operands with byte selectors, which no CUDA header uses, are unsupported.
#include <algorithm>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/relation.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

/// Part `index` of a source that is cut into parts of `bits` bits.
std::int64_t part(const Variant& variant, const Values& v, unsigned source, unsigned bits,
                  unsigned index) {
  const bool with_sign = is_signed(variant.sources[source]);
  return static_cast<std::int64_t>(extend(v[source] >> bits * index, bits, with_sign));
}

template <unsigned terms>
std::uint64_t dot_product(const Variant& variant, const Values& v) {
  const unsigned first_byte = variant.mode;
  std::uint64_t sum = v[2];
  for (unsigned term = 0; term < terms; ++term) {
    sum += part(variant, v, 0, 32 / terms, term) * part(variant, v, 1, 8, first_byte + term);
  }
  return sum;
}

/// Variant::mode holds an Operation, or `compares` and a Relation, and these flags.
enum : std::uint8_t { compares = 0x10, in_bytes = 0x20, accumulates = 0x40 };
enum class Operation : std::uint8_t { add, subtract, average, difference, minimum, maximum };

std::int64_t operate(unsigned mode, std::int64_t a, std::int64_t b) {
  if ((mode & compares) != 0) return (mode & relation_between(a, b)) != 0;
  switch (static_cast<Operation>(mode % compares)) {
    case Operation::add:
      return a + b;
    case Operation::subtract:
      return a - b;
    case Operation::average:  // halves round away from zero
      return (a + b + (a + b >= 0)) >> 1;
    case Operation::difference:
      return a < b ? b - a : a - b;
    case Operation::minimum:
      return std::min(a, b);
    case Operation::maximum:
      break;
  }
  return std::max(a, b);
}

std::uint64_t operate_on_parts(const Variant& variant, const Values& v) {
  const unsigned bits = (variant.mode & in_bytes) != 0 ? 8 : 16;
  std::uint64_t packed = 0;
  std::uint64_t sum = v[2];
  for (unsigned index = 0; index < 32 / bits; ++index) {
    const std::int64_t exact =
        operate(variant.mode, part(variant, v, 0, bits, index), part(variant, v, 1, bits, index));
    const std::uint64_t result =
        variant.saturate ? saturate_integer(exact, bits, is_signed(variant.result)) : exact;
    packed |= extend(result, bits, false) << bits * index;
    sum += result;
  }
  return (variant.mode & accumulates) != 0 ? sum : packed;
}

std::uint64_t shift_and_add(const Variant& variant, const Values& v) {
  const std::uint64_t count = std::min<std::uint64_t>(v[1], 32);
  const bool left = variant.mode != 0;
  return (left ? v[0] << count : v[0] >> count) + v[2];
}

Type take_word_type(Decoder& decoder) {
  return take_type_among(decoder, {Type::u32, Type::s32});
}

/// Takes the types of the two packed sources.
void use_packed(Decoder& decoder, ScalarFunction function, Type result, Variant variant) {
  const Type a = take_word_type(decoder);
  const Type b = take_word_type(decoder);
  use_scalar(decoder, function, result, {a, b, Type::b32}, variant);
}

bool decode_operation_on_parts(Decoder& decoder, std::string_view opcode) {
  if (!opcode.ends_with('2') && !opcode.ends_with('4')) return false;
  const std::string_view name = opcode.substr(0, opcode.size() - 1);
  constexpr std::array<std::string_view, 6> names{"vadd",     "vsub", "vavrg",
                                                  "vabsdiff", "vmin", "vmax"};
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end() && name != "vset") return false;

  Variant variant;
  variant.mode = name == "vset" ? compares | take_relation(decoder) : found - names.begin();
  if (opcode.ends_with('4')) variant.mode |= in_bytes;
  if (decoder.take("add")) {
    variant.mode |= accumulates;
  } else {
    variant.saturate = decoder.take("sat");
  }
  use_packed(decoder, operate_on_parts, name == "vset" ? Type::u32 : take_word_type(decoder),
             variant);
  return true;
}

}  // namespace

bool decode_video(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "dp4a") {
    use_packed(decoder, dot_product<4>, Type::b32, {});
  } else if (opcode == "dp2a") {
    const auto first_byte = static_cast<std::uint8_t>(2 * take_required(decoder, {"lo", "hi"}));
    use_packed(decoder, dot_product<2>, Type::b32, {.mode = first_byte});
  } else if (opcode == "vshl" || opcode == "vshr") {
    // Only the form that CUB has used.
    for (const char* modifier : {"u32", "u32", "u32", "clamp", "add"})
      take_required(decoder, {modifier});
    use_scalar(decoder, shift_and_add, Type::u32, {Type::u32, Type::u32, Type::u32},
               {.mode = opcode == "vshl"});
  } else {
    return decode_operation_on_parts(decoder, opcode);
  }
  return true;
}

}  // namespace pmpp::simulator
