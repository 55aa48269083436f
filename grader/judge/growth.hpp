#pragma once

#include <algorithm>
#include <cmath>

namespace pmpp {

/// Foresees a cost, such as time, at a larger size from what it was at smaller ones.
class Growth {
 public:
  /// Costs below `noise` say nothing about how steeply they grow.
  explicit Growth(double noise) : noise_(noise) {}

  void record(double effort, double cost) {
    overhead_ = std::min(overhead_, cost);
    if (effort < effort_) return;
    if (cost_ > noise_ && effort > 2 * effort_) {
      exponent_ = std::clamp(std::log(cost / cost_) / std::log(effort / effort_), 1.0, 2.0);
    }
    effort_ = effort;
    cost_ = cost;
  }

  double foresee(double effort) const {
    if (effort_ == 0) return 0;
    return overhead_ + (cost_ - overhead_) * std::pow(effort / effort_, exponent_);
  }

 private:
  double noise_;
  double overhead_ = INFINITY;
  double effort_ = 0;  // of the largest case so far
  double cost_ = 0;
  double exponent_ = 1;
};

}  // namespace pmpp
