#include "grader/simulator/instructions/float_format.hpp"

#include <algorithm>
#include <cmath>

namespace pmpp::simulator {
namespace {

constexpr FloatFormat wide = format_of(Type::f64);

/// Whether a directed rounding makes a number of this sign larger in size.
bool rounds_outward(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::down : Rounding::up);
}

/// `significand` without its low `dropped` bits, of which there is at least one.
std::uint64_t shift_and_round(std::uint64_t significand, int dropped, Rounding rounding,
                              bool negative) {
  dropped = std::min(dropped, 63);
  const std::uint64_t unit = std::uint64_t{1} << dropped;
  if (rounding == Rounding::nearest) {
    significand += unit / 2 - 1 + (significand >> dropped & 1);
  } else if (rounds_outward(rounding, negative)) {
    significand += unit - 1;
  }
  return significand >> dropped;
}

}  // namespace

double widen(std::uint64_t bits, Type type, bool flush) {
  if (type == Type::f64) return std::bit_cast<double>(bits);
  const FloatFormat format = format_of(type);
  const std::uint64_t sign = (bits & format.sign()) != 0 ? wide.sign() : 0;
  const std::uint64_t size = bits & (format.sign() - 1);
  const std::uint64_t aligned = size << (wide.fraction_bits - format.fraction_bits);
  if (size >= format.infinity()) return std::bit_cast<double>(sign | wide.infinity() | aligned);
  const auto rebias = static_cast<std::uint64_t>(wide.bias() - format.bias()) << wide.fraction_bits;
  if (size >= format.smallest_normal()) return std::bit_cast<double>(sign | (aligned + rebias));
  const double subnormal =
      flush ? 0 : std::ldexp(static_cast<double>(size), 1 - format.bias() - format.fraction_bits);
  return sign != 0 ? -subnormal : subnormal;
}

std::uint64_t narrow(double value, Type type, Rounding rounding, bool flush) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (type == Type::f64) return bits;
  const FloatFormat format = format_of(type);
  if (std::isnan(value)) return format.canonical_nan();
  const bool negative = std::signbit(value);
  const std::uint64_t sign = negative ? format.sign() : 0;
  if (std::isinf(value)) return sign | format.infinity();
  if (value == 0) return sign;

  const int exponent = static_cast<int>((bits & wide.infinity()) >> wide.fraction_bits) -
                       wide.bias() + format.bias();
  const std::uint64_t significand = (bits & (wide.smallest_normal() - 1)) | wide.smallest_normal();
  const int dropped = wide.fraction_bits - format.fraction_bits;
  if (exponent < 1 && !flush) {
    return sign | shift_and_round(significand, dropped + 1 - exponent, rounding, negative);
  }
  // The significand's leading one, and a carry out of it, add to the exponent.
  const auto rounded =
      static_cast<std::int64_t>(shift_and_round(significand, dropped, rounding, negative));
  const auto normal = static_cast<std::int64_t>(format.smallest_normal());
  const std::int64_t size = (exponent - 1) * normal + rounded;
  if (size < normal) return sign;
  const bool may_overflow = rounding == Rounding::nearest || rounds_outward(rounding, negative);
  return sign | std::min<std::uint64_t>(size, format.infinity() - (may_overflow ? 0 : 1));
}

double round_to_integer(double value, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::nearbyint(value);
  if (rounding == Rounding::toward_zero) return std::trunc(value);
  return rounding == Rounding::down ? std::floor(value) : std::ceil(value);
}

}  // namespace pmpp::simulator
