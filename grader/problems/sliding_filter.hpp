#pragma once

#include "grader/problems/problem.hpp"

namespace pmpp {

/// What the convolution problems share: the argument "filter" slides, unflipped, over "input", with
/// zeros beyond its edges, and gives "output". A signal is a picture of one row.
struct SlidingFilter {
  std::span<const float> input;
  std::span<const float> filter;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t radius_x = 0;
  std::int64_t radius_y = 0;

  /// `extra_tolerance` is allowed beyond the rounding of a direct sum.
  Answer answer(double extra_tolerance = 0) const;
  void run_on_cpu(std::span<float> output, CpuRun& cpu) const;
};

}  // namespace pmpp
