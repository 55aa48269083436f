#pragma once

#include <optional>

#include "grader/support/process.hpp"

namespace pmpp {

/// Does what the nvcc command would, but with its host and device front ends side by side, and
/// lists the headers that they read in its folder's file `rules`, as `-MD -MF` does. That must be a
/// plain name, and the command must have `--keep`.
///
/// The steps are nvcc's own, from `--dryrun`. Gives nothing if they are not the familiar ones, or
/// if anything fails but the first front end. Then nvcc itself must be run.
std::optional<Finished> run_steps_side_by_side(const Command& nvcc, const std::string& rules,
                                               double limit_seconds);

}  // namespace pmpp
