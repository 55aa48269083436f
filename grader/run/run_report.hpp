#pragma once

#include <string>
#include <vector>

#include "grader/run/run.hpp"

namespace pmpp {

/// The document of `run --json`.
std::string run_json(const RunResult& result);

/// A row for each kernel, with its launches' counts summed; empty if nothing was launched.
std::string counts_table(const std::vector<LaunchRecord>& launches);

}  // namespace pmpp
