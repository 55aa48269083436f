#pragma once

#include <cstdint>
#include <vector>

#include "grader/simulator/device/routine.hpp"

// The last steps of decoding, which look at a whole function.
namespace pmpp::simulator {

struct BasicBlock {
  std::uint32_t first = 0;  // instructions
  std::uint32_t last = 0;
  std::vector<std::uint32_t> successors;  // none if it returns or exits
};

std::vector<BasicBlock> find_basic_blocks(const Routine& routine);

/// Sets each branch's Branch::reconvergence to its immediate post-dominator. Early returns are left
/// out of the graph, since lanes that take them need not be waited for.
void find_reconvergence(Routine& routine, const std::vector<BasicBlock>& blocks);

/// Turns register numbers into offsets. Registers that live within one block share slots, which
/// keeps a warp's working set in the processor's nearest cache.
void allocate_registers(Routine& routine, const std::vector<BasicBlock>& blocks,
                        const std::vector<std::string_view>& names);

}  // namespace pmpp::simulator
