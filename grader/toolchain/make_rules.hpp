#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

// The lists of headers that compilers write with -MD.
namespace pmpp {

/// From a rule as nvcc writes it.
std::vector<std::string> headers_in(const std::string& rule);

/// Rewrites gcc's rule in `file` as nvcc would have it. Gives nothing if a name leads to no file,
/// since a change to that header would go unnoticed.
std::optional<std::string> rules_from_gcc(const fs::path& folder, const std::string& file);

}  // namespace pmpp
