#pragma once

#include "grader/analysis/stages.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

void print_stages(Page& page, const Stages& stages);

}  // namespace pmpp
