#pragma once

#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/toolchain/student_source.hpp"

namespace pmpp {

/// The errors (kind "compile") and warnings (notes) in a build's log, each at the student's own
/// line where there is one. A failed build always gives at least one error.
std::vector<Finding> read_diagnostics(const Build& build,
                                      const std::vector<StudentSource>& sources);

}  // namespace pmpp
