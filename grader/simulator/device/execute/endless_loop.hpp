#pragma once

#include <optional>
#include <vector>

#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {

/// Looks for a thread that can never leave its loop, whatever the others do. It takes a bounded
/// time, and begins with the likeliest warp.
std::optional<Finding> prove_endless_loop(Warp& likeliest, const std::vector<Block*>& resident);

}  // namespace pmpp::simulator
