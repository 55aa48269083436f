#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/intake/student.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

inline constexpr const char* gradescope_metadata_name = "submission_metadata.yml";

/// Who made each submission of an export, by its folder's name. Throws a UsageError.
std::map<std::string, std::vector<Student>> read_gradescope_metadata(const fs::path& file);

}  // namespace pmpp
