#pragma once

#include <cstdint>
#include <string>

#include "grader/worker/protocol.hpp"

namespace pmpp {

/// What one block needs of an SM.
struct BlockNeeds {
  std::uint64_t threads = 0;
  std::uint64_t registers_per_thread = 0;  // 0 if unknown
  std::uint64_t shared_bytes = 0;
};

struct Occupancy {
  std::uint64_t blocks = 0;  // resident on one SM
  std::uint64_t warps = 0;
  std::uint64_t most_warps = 0;
  std::string limit;  // what runs out first, such as "registers"
};

Occupancy occupancy_of(const BlockNeeds& block, const worker::Gpu& gpu);

}  // namespace pmpp
