#pragma once

#include "grader/course/course.hpp"

namespace pmpp {

inline constexpr const char* course_file_name = "course.json";

/// The folder of the course that came with pmpp.
fs::path shipped_course_folder();

/// Throws an Error that names the entry at fault.
Course read_course(const fs::path& root);

}  // namespace pmpp
