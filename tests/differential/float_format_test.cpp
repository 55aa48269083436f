#include "grader/simulator/instructions/float_format.hpp"

#include <array>
#include <cfenv>
#include <cmath>
#include <random>

#include "tests/support/catch.hpp"

using namespace pmpp::simulator;

TEST_CASE("narrowing to a float agrees with the processor in every rounding mode") {
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100000; ++trial) {
    // Short significands give ties; the exponents reach past both ends of a float's range.
    const auto significand = static_cast<std::int64_t>(random()) >> (11 + random() % 40);
    const volatile double value =
        std::ldexp(static_cast<double>(significand), static_cast<int>(random() % 340) - 210);
    const unsigned mode = random() % modes.size();
    std::fesetround(modes[mode]);
    const volatile auto expected = static_cast<float>(value);
    std::fesetround(FE_TONEAREST);
    const std::uint64_t bits = narrow(value, Type::f32, static_cast<Rounding>(mode));
    if (bits == std::bit_cast<std::uint32_t>(float{expected})) continue;
    FAIL(std::hexfloat << double{value} << " in mode " << mode << " gave " << std::hex << bits);
  }
  SUCCEED();
}

TEST_CASE("every 16-bit number survives widening, and midpoints round to even") {
  const Type type = GENERATE(Type::f16, Type::bf16);
  const FloatFormat format = format_of(type);
  int wrong = 0;
  for (std::uint64_t bits = 0; bits + 1 < format.infinity(); ++bits) {
    const double value = widen(bits, type);
    const double midpoint = (value + widen(bits + 1, type)) / 2;
    wrong += narrow(value, type, Rounding::up) != bits;
    wrong += narrow(-value, type, Rounding::down) != (bits | format.sign());
    wrong += narrow(midpoint, type) != bits + bits % 2;
    wrong += narrow(midpoint, type, Rounding::toward_zero) != bits;
  }
  CHECK(wrong == 0);
}
