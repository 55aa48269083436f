#pragma once

#include "grader/judge/trial.hpp"

namespace pmpp {

/// A lesson that is measured by multiprocessor could be met with a constant that suits the
/// simulator. So a file that has met it must do so again, on a simulated GPU that has more of them.
void check_lesson_on_larger_gpu(const Submission& submission, const Trial& simulated,
                                Result& result);

}  // namespace pmpp
