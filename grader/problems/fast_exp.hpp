#pragma once

#include <bit>

namespace pmpp {

/// For x <= 0. Unlike std::exp, it vectorises: 2^n from its bits, and a series for the rest.
[[gnu::always_inline]] inline float exp_of_negative(float x) {
  const int n = static_cast<int>(x * 1.442695F - 0.5F);
  const float r = x - n * 0.693359375F + n * 2.12194440e-4F;
  const float series =
      1 + r * (1 + r * (1 / 2.F + r * (1 / 6.F + r * (1 / 24.F + r * (1 / 120.F + r / 720)))));
  return series * std::bit_cast<float>((n < -127 ? 0 : n + 127) << 23);
}

}  // namespace pmpp
