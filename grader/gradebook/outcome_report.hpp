#pragma once

#include "grader/gradebook/grading.hpp"
#include "grader/report/page.hpp"

namespace pmpp::gradebook {

void print_outcome(Page& page, const Request& request, const Outcome& outcome);
std::string outcome_json(const Outcome& outcome);

/// Keeps a bar with the time left on standard error, if that is a terminal.
batch::OnProgress progress_bar();

}  // namespace pmpp::gradebook
