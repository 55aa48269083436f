#pragma once

#include "grader/toolchain/recipe.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

inline constexpr int compile_limit_seconds = 300;

/// Runs the recipe, unless it has already succeeded with this toolkit and the same headers.
Build build(const Toolkit& toolkit, const Recipe& recipe);

}  // namespace pmpp
