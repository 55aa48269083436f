#pragma once

#include <vector>

namespace pmpp {

/// The median of some measurements, and the middle half around it.
struct Spread {
  double median = 0;
  double low = 0;
  double high = 0;
  int samples = 0;

  double relative_width() const { return (high - low) / median; }
};

/// There must be at least one sample.
Spread spread_of(std::vector<double> samples);

/// Whether a long call took its time again so nearly that a third would add nothing.
bool is_slow_repeat(double first_seconds, double second_seconds);

}  // namespace pmpp
