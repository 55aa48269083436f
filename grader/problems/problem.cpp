#include "grader/problems/problem.hpp"

namespace pmpp {

bool WrongResults::follow(const std::function<double(std::size_t index)>& formula) const {
  std::size_t explained = 0;
  std::size_t unexplained = 0;
  std::size_t without_opinion = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double value = formula(i);
    const double tolerance = expected[i].tolerance;
    const bool is_right = std::abs(actual[i] - expected[i].value) <= tolerance;
    // The other formula's rounding errors grow with its own values, unless the case is exact.
    const double rounding = tolerance > 0 ? 1e-5 * std::abs(value) : 0;
    if (std::isnan(value)) {
      ++without_opinion;
      unexplained += is_right ? 0 : 1;
    } else if (actual[i] == value || std::abs(actual[i] - value) <= tolerance + rounding) {
      explained += is_right ? 0 : 1;
    } else {
      return false;
    }
  }
  return explained >= unexplained && explained > 0 && 2 * without_opinion <= actual.size();
}

}  // namespace pmpp
