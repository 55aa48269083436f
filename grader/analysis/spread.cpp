#include "grader/analysis/spread.hpp"

#include <algorithm>
#include <cmath>

namespace pmpp {

Spread spread_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double position = share * (samples.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                     position - below);
  };
  return {quantile(0.5), quantile(0.25), quantile(0.75), static_cast<int>(samples.size())};
}

bool is_slow_repeat(double first_seconds, double second_seconds) {
  return first_seconds > 0.1 && std::abs(second_seconds / first_seconds - 1) < 0.01;
}

}  // namespace pmpp
