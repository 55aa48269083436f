#pragma once

#include <memory>

#include "grader/toolchain/prelude.hpp"
#include "grader/toolchain/recipe.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

inline constexpr std::string_view prelude_flag = " -include \"cuda_runtime.h\"";

/// Runs `preprocessor`, a step of nvcc's without its two file names, on an empty file. It does so
/// once for each toolkit, and outside any sandbox.
Build preprocess_prelude(const Toolkit& toolkit, const std::string& preprocessor,
                         const std::vector<std::string>& environment);

/// A header that leaves the same macros defined as the prelude does.
fs::path prelude_macros(const Build& preprocessed);
/// What nvcc appends to the host's side of every file. It relies on the prelude too.
std::string launch_code(const Build& preprocessed);
/// What `-MD` wrote.
fs::path prelude_rules(const Build& preprocessed);
std::shared_ptr<const Prelude> load_prelude(const Build& preprocessed);

}  // namespace pmpp
