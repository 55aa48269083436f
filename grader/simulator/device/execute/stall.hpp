#pragma once

#include <cstdint>

#include "grader/simulator/device/execute/grid.hpp"

// Telling that a launch will never end, and saying why.
namespace pmpp::simulator {

/// A hash of everything in a block that decides what it does next.
std::uint64_t hash_state(const Block& block);

/// No thread of the block can run: all wait at barriers and collectives that cannot complete.
Stop deadlock_in(Block& block);
/// The launch came back to a state that it was in before, and this block is among those running.
Stop livelock_in(Block& block);
/// The active lanes of a warp reached the instruction limit.
Stop out_of_instructions(const Warp& warp, const Instruction& instruction);

}  // namespace pmpp::simulator
