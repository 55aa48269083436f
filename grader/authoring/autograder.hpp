#pragma once

#include "grader/authoring/bundle.hpp"
#include "grader/course/course.hpp"

namespace pmpp::authoring {

/// Gradescope's two scripts, this pmpp, the student copy and the assignment. With no assignment
/// file, a pass earns an exercise's points. Throws a UsageError for anything that needs a GPU.
Bundle gradescope_autograder(const Course& course, const std::vector<const Exercise*>& exercises,
                             const fs::path& assignment_file);

}  // namespace pmpp::authoring
