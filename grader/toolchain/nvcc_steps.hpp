#pragma once

#include <functional>
#include <future>
#include <optional>

#include "grader/support/process.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

/// Starts whatever reads the user's file, within its limits.
using RunCompiler = std::function<Finished(Command)>;

/// Does what the nvcc command would, but with its host and device front ends side by side, and on
/// a pruned Prelude. It lists the headers that they read in its folder's file `rules`, as `-MD -MF`
/// does. That must be a plain name.
///
/// The steps are nvcc's own, from `--dryrun`. Gives nothing if they are not the familiar ones, or
/// if any fails. Then nvcc itself must be run, so that every error is its own.
std::optional<Finished> run_nvcc_steps(const Toolkit& toolkit, Command nvcc,
                                       const std::string& rules, const RunCompiler& run);

/// Compilers take turns where memory is short.
std::launch compiler_policy();

}  // namespace pmpp
