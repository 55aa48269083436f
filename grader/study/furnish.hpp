#pragma once

#include <vector>

#include "grader/study/progress.hpp"

namespace pmpp::study {

/// What `pmpp init` did. The paths are relative to the workspace.
struct Furnished {
  Workspace workspace;
  bool is_new = false;
  std::size_t exercises = 0;
  std::vector<std::string> added;
  std::vector<std::string> updated;
  std::vector<std::string> outdated;  // edited, and so kept, though the course has a newer version
};

/// Makes a workspace, or brings one up to date. Only a file that is still as pmpp wrote it is ever
/// replaced. With no `folder`, it is the workspace around the current one.
Furnished furnish(const fs::path& folder, const fs::path& course_folder, const Warn& warn);

}  // namespace pmpp::study
