#pragma once

#include "grader/simulator/device/instruction.hpp"
#include "grader/simulator/device/observer.hpp"

namespace pmpp::simulator {

// The handlers for any ld and st. The address is source 0; a store's values follow it.
void run_load(const Instruction& instruction, Lanes& lanes);
void run_store(const Instruction& instruction, Lanes& lanes);

/// A faster handler for the commonest access: one 32-bit word per lane, all valid and in one
/// object, with nobody watching. It leaves every other case to those two.
Handler word_access(AccessKind kind, bool is_shared);

}  // namespace pmpp::simulator
