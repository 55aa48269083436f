#pragma once

#include "grader/sandbox/sandbox.hpp"

namespace pmpp::gradebook {

/// Grades the one submission in a folder that is laid out like Gradescope's /autograder, and
/// returns how it was confined. A fault of the machine is thrown and leaves no results.json, so
/// that Gradescope shows a failed autograder and not a zero.
Confinement autograde(const fs::path& root);

}  // namespace pmpp::gradebook
