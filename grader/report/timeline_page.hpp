#pragma once

#include "grader/findings/operation.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

void print_timeline(Page& page, const Schedule& schedule);

}  // namespace pmpp
