#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "grader/problems/random.hpp"

namespace pmpp {

/// 0 to count - 1 in a random order. std::shuffle differs between libraries.
inline std::vector<int> shuffled_indices(int count, Random& random) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  for (int i = count - 1; i > 0; --i) std::swap(indices[i], indices[random.integer(0, i)]);
  return indices;
}

}  // namespace pmpp
