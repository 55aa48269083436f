#pragma once

#include <string>
#include <vector>

#include "grader/judge/result.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

/// Why `--device auto` chose the simulator.
void print_no_gpu(Page& page, const Error& reason);
/// The verdict and the exercise, on one line.
void print_headline(Page& page, const Result& result);
/// The whole report of one check.
void print_result(Page& page, const Result& result);
/// How many checks ended how.
void print_tally(Page& page, const std::vector<Result>& results);

}  // namespace pmpp
