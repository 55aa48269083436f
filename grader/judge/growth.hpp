#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace pmpp {

/// Foresees a cost, such as time, at a larger size from what it was at smaller ones.
class Growth {
 public:
  /// Costs below `noise` say nothing about how steeply they grow.
  explicit Growth(double noise) : noise_(noise) {}

  void record(double effort, double cost) {
    overhead_ = std::min(overhead_, cost);
    seen_.emplace_back(effort, cost);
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

  /// The same if the cost grows as the square, and the data is as bad as any so far.
  double at_worst(double effort) const {
    double worst = 0;
    for (const auto& [then, cost] : seen_) {
      const bool stands_out = cost > noise_ / 10 && cost > 2 * foresee(then);
      if (stands_out || then == effort_) worst = std::max(worst, cost * std::pow(effort / then, 2));
    }
    return worst;
  }

 private:
  std::vector<std::pair<double, double>> seen_;
  double noise_;
  double overhead_ = INFINITY;
  double effort_ = 0;  // of the largest case so far
  double cost_ = 0;
  double exponent_ = 1;
};

}  // namespace pmpp
