#pragma once

#include "grader/study/progress.hpp"

namespace pmpp::study {

/// By relative path, the files that give clangd and VS Code completion in .cu files. They name this
/// machine's toolkit; without one there are none, and `warn` is told.
std::map<std::string, std::string> editor_settings(const Workspace& workspace, const Warn& warn);

}  // namespace pmpp::study
