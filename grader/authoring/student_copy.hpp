#pragma once

#include "grader/authoring/bundle.hpp"
#include "grader/course/course.hpp"

namespace pmpp::authoring {

/// What studying and checking these exercises takes. Files are picked, not left out, so nothing
/// else that lies in the course's folder can get in. Throws a UsageError if a stub has been edited
/// or is the solution.
Bundle student_copy(const Course& course, const std::vector<const Exercise*>& exercises);

/// The exercises whose solution comes with pmpp too, so that any student can read it.
std::vector<std::string> publicly_solved(const Course& course,
                                         const std::vector<const Exercise*>& exercises);

}  // namespace pmpp::authoring
