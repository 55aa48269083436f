#pragma once

#include "grader/course/course.hpp"

namespace pmpp {

inline constexpr const char* course_file_name = "course.json";

/// The folder of the course that came with pmpp.
fs::path shipped_course_folder();

/// Whether a name is fit for paths and for nvcc's command line.
bool is_plain_name(std::string_view name);

/// Those of the course in `root`, and then pmpp's.
std::vector<std::string> problem_names(const fs::path& root);

/// Throws an Error that names the entry at fault. Of the course's own problems, only that of the
/// exercise `needed` is loaded.
Course read_course(const fs::path& root, const std::string& needed = {});

}  // namespace pmpp
