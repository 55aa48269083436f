#pragma once

#include <functional>

#include "grader/simulator/device/execute/access.hpp"

namespace pmpp::simulator {

/// Gives a lane's new value from the one that it found, in memory of some space.
using Update = std::function<std::uint64_t(unsigned lane, std::uint64_t found, Space space)>;

/// Updates the location that source 0 addresses, one active lane after another, and gives what each
/// found. `operands` says which lanes bring undefined values; it comes back as which found any.
PerLane<std::uint64_t> update_atomically(Warp& warp, const Instruction& instruction,
                                         const AccessOptions& options, Undefined& operands,
                                         const Update& update);

}  // namespace pmpp::simulator
