#pragma once

#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

/// Shows the first `most` findings, each after an empty line, and counts the rest.
void print_findings(Page& page, const std::vector<Finding>& findings, std::size_t most = 3);

}  // namespace pmpp
