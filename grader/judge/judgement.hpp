#pragma once

#include "grader/judge/check.hpp"
#include "grader/judge/trial.hpp"

namespace pmpp {

/// Builds and runs the submission on the GPU and the simulator, and weighs what they say. After an
/// Error, `result` holds what was found until then.
void judge(const Course& course, const Submission& submission, const CheckOptions& options,
           Result& result);

}  // namespace pmpp
