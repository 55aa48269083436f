#pragma once

#include <string>
#include <vector>

#include "grader/intake/student.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

struct Intake {
  std::string layout;               // such as "Canvas"
  std::vector<Student> students;    // by id
  std::vector<std::string> strays;  // sources and archives that belong to nobody
};

/// Unpacks a download into `target`, where each student gets a folder named by their id. The
/// folder `skipped` is not looked into. Throws a UsageError if the download itself is unreadable.
Intake take_in(const fs::path& download, const fs::path& target, const fs::path& skipped);

}  // namespace pmpp
