#pragma once

#include <string>
#include <vector>

#include "grader/judge/result.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

/// The verdict and the exercise, on one line.
void print_headline(Page& page, const Result& result);
/// The whole report of one check.
void print_result(Page& page, const Result& result);
/// How many checks ended how.
void print_tally(Page& page, const std::vector<Result>& results);

}  // namespace pmpp
