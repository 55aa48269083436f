#include "grader/findings/finding.hpp"

#include <algorithm>

namespace pmpp {

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

}  // namespace pmpp
