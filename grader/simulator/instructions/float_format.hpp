#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "grader/simulator/ptx/type.hpp"

// Moving between double and the narrower formats, all of which it holds exactly.
namespace pmpp::simulator {

enum class Rounding : std::uint8_t { nearest, toward_zero, down, up };

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr std::uint64_t smallest_normal() const {
    return std::uint64_t{1} << fraction_bits;
  }
  [[nodiscard]] constexpr std::uint64_t sign() const { return smallest_normal() << exponent_bits; }
  [[nodiscard]] constexpr std::uint64_t infinity() const { return sign() - smallest_normal(); }
  /// What the GPU's arithmetic gives for any NaN, except in double precision.
  [[nodiscard]] constexpr std::uint64_t canonical_nan() const { return sign() - 1; }
};

constexpr bool is_pair(Type type) {
  return type == Type::f16x2 || type == Type::bf16x2;
}

/// Of a pair, that of each half.
constexpr FloatFormat format_of(Type type) {
  if (type == Type::f16 || type == Type::f16x2) return {5, 10};
  if (type == Type::bf16 || type == Type::bf16x2) return {8, 7};
  return type == Type::f64 ? FloatFormat{11, 52} : FloatFormat{8, 23};
}

/// A NaN keeps its payload. With `flush`, a subnormal number becomes zero. Of a pair, reads the
/// lower half.
double widen(std::uint64_t bits, Type type, bool flush = false);

/// Rounds once. A NaN becomes the canonical one, except in double precision. With `flush`, a result
/// that would be subnormal even if it had full precision becomes zero.
std::uint64_t narrow(double value, Type type, Rounding rounding = Rounding::nearest,
                     bool flush = false);

double round_to_integer(double value, Rounding rounding);

/// .sat: the nearest number in [+0, 1], and +0 for a NaN.
template <class T>
T clamp_to_unit(T value) {
  const T positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

/// .relu: +0 for anything negative. A NaN stays.
inline double rectify(double value) {
  return value <= 0 ? 0.0 : value;
}

/// `result`, but with the GPU's bits if it is a NaN. A single-precision NaN is always the same.
template <class... Sources>
float with_gpu_nan(float result, Sources...) {
  return std::isnan(result) ? std::bit_cast<float>(0x7fffffff) : result;
}

/// In double precision the last NaN among `sources` passes through, made quiet.
template <class... Sources>
double with_gpu_nan(double result, Sources... sources) {
  double nan = std::bit_cast<double>(0xfff8000000000000);
  ((nan = std::isnan(sources) ? sources : nan), ...);
  const auto quiet = std::bit_cast<double>(std::bit_cast<std::uint64_t>(nan) | 0x0008000000000000);
  return std::isnan(result) ? quiet : result;
}

}  // namespace pmpp::simulator
