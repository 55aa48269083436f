#pragma once

#include "grader/course/course.hpp"

// A course's own problems are code, in problems/NAME.cpp. Opening the course neither builds nor
// runs them, so until `with_problem` an exercise on one has only the problem's name in its task,
// and no lesson checks.
namespace pmpp {

fs::path problem_file(const fs::path& course_root, const std::string& name);
std::vector<std::string> own_problem_names(const fs::path& course_root);
bool has_own_problem(const Course& course, const Exercise& exercise);
/// The file and the headers beside it that it includes. None for a problem of pmpp's own.
std::vector<fs::path> problem_sources(const Course& course, const Exercise& exercise);

/// What stands in for a problem that is not loaded: its name, and no functions.
const Problem& unloaded_problem(const std::string& name);
/// Throws an Error that names the file if it does not build, or its parts do not fit together.
const Problem& load_own_problem(const fs::path& file);

/// The whole exercise, as it must be before anything is judged.
Exercise with_problem(const Course& course, const Exercise& exercise);

}  // namespace pmpp
