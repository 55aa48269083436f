#pragma once

#include "grader/analysis/performance.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

/// The times and speedups.
void print_times(Page& page, const Performance& performance);
/// What they mean for the whole application.
void print_amdahl(Page& page, const Performance& performance);

}  // namespace pmpp
