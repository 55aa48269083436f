#pragma once

#include <cstdint>
#include <vector>

#include "grader/simulator/device/observer.hpp"

// What the PTX around an instruction says about it.
namespace pmpp::simulator::races {

/// Whether the optimiser may have made this load for threads that the source does not make it
/// for. It does that where the address is a constant, which cannot fault: `if (t == 0) x += total`.
bool may_be_speculative(const MemoryAccess& access);

/// Whether a byte of a vector load goes to a register that nothing reads.
bool is_unused_part(const ptx::Function& function, const Instruction& load, unsigned byte,
                    unsigned size);

/// Whether what a load reads may decide what a store of the same function writes, or whether it
/// does. True also if that cannot be told.
bool may_feed(const ptx::Function& function, const Instruction& load, const Instruction& store);

/// The barriers that a thread skips if it executes this conditional branch of -G code and then
/// goes on to exit. Those of a branch that leads straight to the function's end do not count.
std::vector<const ptx::Statement*> barriers_guarded_by(const ptx::Function& function,
                                                       const Instruction& branch);

}  // namespace pmpp::simulator::races
