#pragma once

#include <cstdint>

namespace pmpp {

/// SplitMix64. The standard distributions differ between libraries, and a seed must give the same
/// case everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  /// From `low` to `high`, both included. The range may hold up to 2^32 values.
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>((bits() >> 32) * (high - low + 1) >> 32);
  }

  /// From `low` to `high`, with all 24 bits in use.
  float real(double low, double high) {
    return static_cast<float>(low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53);
  }

  /// Between 0.5 and 1 in size, of either sign: too large for a dropped term to hide in rounding.
  float signed_real() { return with_sign(real(0.5, 1)); }

  /// One of -3 to 3 but never 0. Sums of these are exact in float in any order, as they stay small.
  float small_integer() { return with_sign(static_cast<float>(integer(1, 3))); }

 private:
  float with_sign(float value) { return value * static_cast<float>(integer(0, 1) * 2 - 1); }

  std::uint64_t state_;
};

}  // namespace pmpp
