#pragma once

#include <string>
#include <vector>

#include "grader/cases/task.hpp"

namespace pmpp {

/// Complaints if the problem's CPU version, which every speedup is measured against, fails the
/// problem's own comparison, or if an output of zeros mostly passes it.
std::vector<std::string> try_cpu_version(const Task& task, std::uint64_t seed);

}  // namespace pmpp
