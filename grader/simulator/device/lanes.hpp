#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace pmpp::simulator {

inline constexpr unsigned warp_size = 32;

/// Bit n stands for lane n.
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = 0xffffffff;

template <class T>
using PerLane = std::array<T, warp_size>;

constexpr LaneMask lane_bit(unsigned lane) {
  return LaneMask{1} << lane;
}
constexpr bool has_lane(LaneMask mask, unsigned lane) {
  return (mask & lane_bit(lane)) != 0;
}
constexpr unsigned first_lane(LaneMask mask) {
  return static_cast<unsigned>(std::countr_zero(mask));
}

/// lane_bit as a table. Loops that test or build a mask with it vectorise.
inline constexpr PerLane<LaneMask> lane_bits = [] {
  PerLane<LaneMask> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// `for (const unsigned lane : EachLane{mask})` visits the lanes of a mask, lowest first.
struct EachLane {
  LaneMask rest;

  [[nodiscard]] EachLane begin() const { return *this; }
  [[nodiscard]] static EachLane end() { return {0}; }
  unsigned operator*() const { return first_lane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const EachLane&) const = default;
};

/// Whether to run AVX2 and FMA code: the processor has them and PMPP_SIMULATOR_PORTABLE is unset.
bool use_avx2();

#if defined(__x86_64__)
#define PMPP_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]
#else
#define PMPP_AVX2
#endif

template <auto function, class Result, class... Arguments>
PMPP_AVX2 Result compiled_for_avx2(Arguments... arguments) {
  return function(arguments...);
}

/// `function`, or a copy of it (and of all that it can inline) compiled for AVX2.
/// It doubles the function's build time, so keep it for hot code.
template <auto function>
decltype(function) fastest() {
  const decltype(function) vectorised = compiled_for_avx2<function>;
  return use_avx2() ? vectorised : function;
}

}  // namespace pmpp::simulator
