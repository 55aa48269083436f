#pragma once

#include <functional>

#include "grader/toolchain/recipe.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

/// Gives the outputs of an earlier success with this toolkit, recipe and headers. Otherwise calls
/// `run` on a folder with the recipe's files and links, where command N must list the headers that
/// it read in N.d. Outputs are kept in the user's cache, or else in `private_folder`.
Build build_once(const Toolkit& toolkit, const Recipe& recipe,
                 const std::function<Build(const fs::path&)>& run,
                 const fs::path& private_folder = {});

}  // namespace pmpp
