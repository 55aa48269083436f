#pragma once

#include <map>
#include <string>

#include "grader/problems/problem.hpp"

namespace pmpp {

/// Every problem, by name.
const std::map<std::string, Problem>& all_problems();

}  // namespace pmpp
