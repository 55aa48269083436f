#pragma once

#include <map>
#include <string>

#include "grader/support/files.hpp"

namespace pmpp {

/// Differs after any write to the file, or once another has taken its place.
std::string state_of(const fs::path& file);

/// By path, what state_of() gave.
using FileStates = std::map<std::string, std::string>;

bool are_unchanged(const FileStates& files);

}  // namespace pmpp
