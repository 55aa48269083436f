// cvt.
#include <algorithm>
#include <cmath>
#include <limits>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/lanewise.hpp"
#include "grader/simulator/instructions/rounding.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): these bytes are numbers
}

std::uint64_t integer_to_integer(const Variant& variant, const Values& v) {
  if (!variant.saturate) return v[0];
  return saturate_integer(integer_value(v[0], variant.sources[0]), bits_of(variant.result),
                          is_signed(variant.result));
}

void decode_between_integers(Decoder& decoder, Type to, Type from) {
  const Variant variant{.saturate = decoder.take("sat")};
  if (variant.saturate || size_of(to) == 1 || to == Type::s16) {
    return use_scalar(decoder, integer_to_integer, to, {from}, variant);
  }
  list_operands(decoder, to, {from});
  decoder.instruction.handler = by_width(to, [from]<class To>(To) -> Handler {
    if (size_of(from) == 1) {
      return is_signed(from) ? lanewise<cast<To, std::int8_t>> : lanewise<cast<To, std::uint8_t>>;
    }
    return by_integer(from, []<class From>(From) {
      // The source's sign matters only if it is extended.
      using Source =
          std::conditional_t<sizeof(From) < sizeof(To), From, std::make_unsigned_t<From>>;
      return vectorised<cast<To, Source>>();
    });
  });
}

/// cvt.pack, whose mode is the width of each part.
std::uint64_t pack_saturated(const Variant& variant, const Values& v) {
  const unsigned bits = variant.mode;
  const auto part = [&](std::uint64_t value) {
    const Int128 number = integer_value(value, Type::s32);
    return extend(saturate_integer(number, bits, is_signed(variant.result)), bits, false);
  };
  return (v[2] << bits | part(v[0])) << bits | part(v[1]);
}

void decode_pack(Decoder& decoder) {
  const unsigned choice =
      take_required(decoder, {"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  const Type result = choice % 2 == 1 ? Type::s32 : Type::u32;
  const Variant variant{.mode = static_cast<std::uint8_t>(2 << choice / 2)};
  take_required(decoder, {"sat"});
  take_required(decoder, {"s32"});
  if (decoder.take("b32")) {
    use_scalar(decoder, pack_saturated, result, {Type::s32, Type::s32, Type::b32}, variant);
  } else {
    use_scalar(decoder, pack_saturated, result, {Type::s32, Type::s32}, variant);
  }
}

/// .ftz concerns single precision only, and the GPU ignores it on the way to half precision.
double read_float(const Variant& variant, std::uint64_t bits) {
  return widen(bits, variant.sources[0],
               variant.flush && variant.sources[0] == Type::f32 && variant.result != Type::f16);
}

std::uint64_t float_to_integer(const Variant& variant, const Values& v) {
  const double value = read_float(variant, v[0]);
  const unsigned bits = bits_of(variant.result);
  if (std::isnan(value)) {
    return variant.sources[0] == Type::f64 || bits == 64 ? std::uint64_t{1} << (bits - 1) : 0;
  }
  const double rounded = round_to_integer(value, variant.rounding);
  const Int128 number = std::abs(rounded) < 0x1p63
                            ? static_cast<std::int64_t>(rounded)  // much the faster
                            : static_cast<Int128>(std::clamp(rounded, -0x1p64, 0x1p64));
  return saturate_integer(number, bits, is_signed(variant.result));
}

/// The same for C's own cast from float.
template <class To>
To truncate(float value) {
  using Limits = std::numeric_limits<To>;
  const double number = std::isnan(value) ? 0 : value;
  const double not_below = number < Limits::min() ? Limits::min() : number;
  return static_cast<To>(not_below > Limits::max() ? Limits::max() : not_below);
}

std::optional<Rounding> take_integer_rounding(Decoder& decoder) {
  const std::optional<unsigned> choice = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  return choice ? std::optional(static_cast<Rounding>(*choice)) : std::nullopt;
}

void decode_float_to_integer(Decoder& decoder, Type to, Type from) {
  const std::optional<Rounding> rounding = take_integer_rounding(decoder);
  if (!rounding) decoder.unsupported();
  decoder.take("sat");  // it always does
  const Variant variant{.rounding = *rounding, .flush = decoder.take("ftz")};
  if (from != Type::f32 || size_of(to) != 4 || rounding != Rounding::toward_zero) {
    return use_scalar(decoder, float_to_integer, to, {from}, variant);
  }
  list_operands(decoder, to, {from});
  decoder.instruction.handler =
      is_signed(to) ? vectorised<truncate<std::int32_t>>() : vectorised<truncate<std::uint32_t>>();
}

std::uint64_t write_float(const Variant& variant, double value) {
  const Type to = variant.result;
  if (variant.saturate) value = clamp_to_unit(value);
  if (variant.relu) value = rectify(value);
  const std::uint64_t bits = narrow(value, to, variant.rounding, variant.flush && to == Type::f32);
  const FloatFormat format = format_of(to);
  return variant.finite && (bits & (format.sign() - 1)) == format.infinity() ? bits - 1 : bits;
}

/// Right only where the result is saturated or overflows long before a double would round.
std::uint64_t integer_to_small_float(const Variant& variant, const Values& v) {
  return write_float(variant, static_cast<double>(integer_value(v[0], variant.sources[0])));
}

void decode_integer_to_float(Decoder& decoder, Type to, Type from) {
  const std::optional<Rounding> rounding = take_rounding(decoder);
  if (!rounding || (to != Type::f16 && to != Type::f32 && to != Type::f64)) decoder.unsupported();
  decoder.take("ftz");  // no integer is subnormal
  const Variant variant{.rounding = *rounding, .saturate = decoder.take("sat")};
  if (to == Type::f16 || variant.saturate || size_of(from) == 1) {
    return use_scalar(decoder, integer_to_small_float, to, {from}, variant);
  }
  list_operands(decoder, to, {from});
  const Handler handler = by_integer(from, [to]<class From>(From) {
    return to == Type::f32 ? lanewise<cast<float, From>> : lanewise<cast<double, From>>;
  });
  use_rounded(decoder.instruction, handler, *rounding);
}

/// Conversions to and from double precision keep what fits of a NaN's payload.
std::uint64_t convert_nan(const Variant& variant, double nan) {
  const FloatFormat to = format_of(variant.result);
  if (variant.result != Type::f64 && variant.sources[0] != Type::f64) return to.canonical_nan();
  if (variant.flush && variant.sources[0] == Type::f32) nan = widen(0x7fffffff, Type::f32);
  const auto bits = std::bit_cast<std::uint64_t>(nan);
  const std::uint64_t payload = bits << 12 >> (64 - to.fraction_bits);
  return (std::signbit(nan) ? to.sign() : 0) | to.infinity() | to.smallest_normal() / 2 | payload;
}

std::uint64_t float_to_float(const Variant& variant, const Values& v) {
  const double value = read_float(variant, v[0]);
  if (std::isnan(value) && !variant.saturate) return convert_nan(variant, value);
  const bool to_integer = variant.mode != 0;
  return write_float(variant, to_integer ? round_to_integer(value, variant.rounding) : value);
}

std::uint64_t floats_to_pair(const Variant& variant, const Values& v) {
  return float_to_float(variant, {v[0]}) << 16 | float_to_float(variant, {v[1]});
}

/// Ties go away from zero. This is integer arithmetic on the GPU too, so NaNs are only cut short.
std::uint64_t to_tensor_float(const Variant& variant, const Values& v) {
  constexpr std::uint64_t last_place = 0x2000;
  const auto is_finite = [](std::uint64_t bits) { return (bits & 0x7f800000) != 0x7f800000; };
  const std::uint64_t rounded = (is_finite(v[0]) ? v[0] + last_place / 2 : v[0]) & -last_place;
  return variant.finite && !is_finite(rounded) ? rounded - last_place : rounded;
}

std::uint32_t bfloat_to_float(std::uint16_t bits) {
  return std::uint32_t{bits} << 16;
}

float half_to_float(std::uint16_t bits) {
  // In a float's place, the fields stand for a number that is too small by the biases' difference.
  const std::uint32_t size = bits & 0x7fffU;
  const float scaled = std::bit_cast<float>(size << 13) * 0x1p112F;
  const std::uint32_t magnitude =
      size == 0x7c00 ? 0x7f800000 : std::bit_cast<std::uint32_t>(scaled);
  return std::bit_cast<float>(size > 0x7c00 ? 0x7fffffff : magnitude | (bits & 0x8000U) << 16);
}

/// For the conversions that need no Variant; null for the others.
Handler fast_float_conversion(Type to, Type from, const Variant& variant) {
  if (variant.flush || variant.relu || variant.finite || variant.mode != 0) return nullptr;
  if (variant.saturate) {
    return to == Type::f32 && from == to ? vectorised<clamp_to_unit<float>>() : nullptr;
  }
  if (to == Type::f32 && from == Type::f32) return lanewise<cast<std::uint32_t, std::uint32_t>>;
  if (to == Type::f32 && from == Type::f16) return vectorised<half_to_float>();
  if (to == Type::f32 && from == Type::bf16) return lanewise<bfloat_to_float>;
  // Processors treat NaNs in these two as GPUs do.
  if (to == Type::f64 && from == Type::f32) return vectorised<cast<double, float>>();
  if (to == Type::f32 && from == Type::f64) return vectorised<cast<float, double>>();
  return nullptr;
}

void decode_between_floats(Decoder& decoder, Type to, Type from) {
  Variant variant{.finite = (size_of(to) == 2 || is_pair(to) || to == Type::tf32) &&
                            decoder.take("satfinite")};
  if (to == Type::tf32) {
    if (from != Type::f32 || !decoder.take("rna")) decoder.unsupported();
    return use_scalar(decoder, to_tensor_float, Type::b32, {from}, variant);
  }
  const std::optional<Rounding> to_integer =
      to == from ? take_integer_rounding(decoder) : std::nullopt;
  const std::optional<Rounding> rounding = to_integer ? to_integer : take_rounding(decoder);
  if (!rounding && format_of(to).fraction_bits < format_of(from).fraction_bits)
    decoder.unsupported();
  variant.rounding = rounding.value_or(Rounding::nearest);
  variant.mode = to_integer.has_value();
  variant.flush = decoder.take("ftz");
  variant.saturate = decoder.take("sat");
  variant.relu = decoder.take("relu");
  if (is_pair(to)) {
    use_scalar(decoder, floats_to_pair, to, {from, from}, variant);
    decoder.instruction.propagation = Propagation::all;
  } else if (const Handler handler = fast_float_conversion(to, from, variant)) {
    list_operands(decoder, to, {from});
    use_rounded(decoder.instruction, handler, variant.rounding);
  } else {
    use_scalar(decoder, float_to_float, to, {from}, variant);
  }
}

}  // namespace

bool decode_conversion(Decoder& decoder) {
  if (decoder.opcode() != "cvt") return false;
  if (decoder.take("pack")) {
    decode_pack(decoder);
    return true;
  }
  const Type to = decoder.take_type();
  const Type from = decoder.take_type();
  if (to < Type::u8 || from < Type::u8 || is_pair(from) || from == Type::tf32)
    decoder.unsupported();
  if (is_float(from)) {
    (is_float(to) ? decode_between_floats : decode_float_to_integer)(decoder, to, from);
  } else {
    (is_float(to) ? decode_integer_to_float : decode_between_integers)(decoder, to, from);
  }
  return true;
}

}  // namespace pmpp::simulator
