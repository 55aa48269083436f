#pragma once

#include "grader/judge/result.hpp"

namespace pmpp {

/// Whether the dependencies in one simulated call let kernels run beside "copies" or "messages".
/// Adds the measure to the result's lesson, and returns the finding if it is missed.
std::optional<Finding> judge_overlap(const std::string& beside,
                                     const std::vector<Operation>& operations, Result& result);

}  // namespace pmpp
