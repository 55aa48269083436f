#pragma once

#include <string>
#include <vector>

#include "grader/verify/answers.hpp"

// What can be known about a course without compiling anything. Each function returns complaints.
namespace pmpp {

/// Hints, wrong answers, and a lesson that states the signature and the sizes which cases keep to.
std::vector<std::string> find_gaps(const Course& course, const Exercise& exercise,
                                   const std::vector<SampleAnswer>& answers);

/// Files that nothing uses, missing chapter pages, and problems with only one right answer.
std::vector<std::string> find_course_gaps(const Course& course);

}  // namespace pmpp
