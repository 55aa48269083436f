#pragma once

#include "grader/judge/contest.hpp"

namespace pmpp {

/// Weighs what the contest has shown, checks the lesson, and times a pass. After an Error, `result`
/// holds what was found until then.
void judge(const Course& course, const Submission& submission, const CheckOptions& options,
           Contest& contest, Result& result);

}  // namespace pmpp
