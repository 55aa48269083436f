#pragma once

#include <string>
#include <vector>

#include "grader/cases/case_store.hpp"

namespace pmpp {

/// The case whose inputs are pictures to look at; null if the problem has none.
const Case* find_picture_case(const CaseStore& cases);

/// Writes the case's pictures as PNG files: each input, and for each output what was expected, what
/// came out and where the two differ. `results` holds the outputs' bytes, by argument. Returns the
/// files' names, or none if the folder cannot be written.
std::vector<std::string> save_pictures(const PreparedCase& prepared,
                                       const std::vector<std::string>& results,
                                       const fs::path& folder);

}  // namespace pmpp
