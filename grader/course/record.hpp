#pragma once

#include "grader/course/course.hpp"

// Writing the generated files under a course's data/.
namespace pmpp {

/// Each returns how many cases it wrote.
std::size_t record_golden_case(const Problem& problem, const fs::path& course_root);
std::size_t record_golden_cases(const Course& course);
/// Every problem's golden and small cases, as FOLDER/PROBLEM/NUMBER/.
std::size_t record_samples(const Course& course, const fs::path& folder);

void record_stubs(const Course& course);

}  // namespace pmpp
