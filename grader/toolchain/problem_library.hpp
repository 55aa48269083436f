#pragma once

#include <string>

#include "grader/problems/problem.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

/// Builds a course's own problem, unless the cache has it, and loads it into this process for good.
/// Throws an Error that shows the compiler's messages at their lines.
const Problem& load_problem(const fs::path& file);

/// Tells the builds of a loaded problem apart. Empty for a problem of pmpp's own.
std::string build_name(const Problem& problem);

}  // namespace pmpp
