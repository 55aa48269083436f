#pragma once

#include <set>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace pmpp {

/// What a source's `#include "..."` lines lead to, directly or through other headers, whatever any
/// `#if` around them says. Reading the text also serves a file that does not compile.
struct Includes {
  std::set<fs::path> files;           // absolute, with links unresolved
  std::vector<std::string> absolute;  // names that hold only on this machine; not followed
};

Includes find_includes(const fs::path& source);

}  // namespace pmpp
