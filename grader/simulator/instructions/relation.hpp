#pragma once

#include <cstdint>

#include "grader/simulator/device/decoder.hpp"

namespace pmpp::simulator {

/// The outcomes of a comparison that make it true, one bit each.
using Relation = std::uint8_t;
inline constexpr Relation less = 1;
inline constexpr Relation equal = 2;
inline constexpr Relation greater = 4;
inline constexpr Relation unordered = 8;

template <class T>
Relation relation_between(T a, T b) {
  if (a == b) return equal;
  if (a < b) return less;
  return a > b ? greater : unordered;
}

/// Takes .eq, .ltu or the like, which the statement must have.
Relation take_relation(Decoder& decoder);

}  // namespace pmpp::simulator
