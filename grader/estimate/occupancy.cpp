#include "grader/estimate/occupancy.hpp"

#include <algorithm>

namespace pmpp {
namespace {

// The same on every GPU that CUDA 12 and 13 support. Each quarter of an SM has its own registers.
constexpr std::uint64_t warp_size = 32;
constexpr std::uint64_t registers_per_quarter = 16384;
constexpr std::uint64_t register_step = 8;

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace

Occupancy occupancy_of(const BlockNeeds& block, const worker::Gpu& gpu) {
  const std::uint64_t warps =
      std::max<std::uint64_t>(round_up(block.threads, warp_size) / warp_size, 1);
  Occupancy occupancy{.most_warps = gpu.threads_per_multiprocessor / warp_size, .limit = "threads"};
  occupancy.blocks = occupancy.most_warps / warps;
  const auto limit_to = [&](std::uint64_t blocks, const char* limit) {
    if (blocks >= occupancy.blocks) return;
    occupancy.blocks = blocks;
    occupancy.limit = limit;
  };
  limit_to(gpu.blocks_per_multiprocessor, "block slots");
  if (block.registers_per_thread > 0) {
    const std::uint64_t per_warp = round_up(block.registers_per_thread, register_step) * warp_size;
    limit_to(registers_per_quarter / per_warp * 4 / warps, "registers");
  }
  // From compute capability 8.0 on, CUDA keeps 1 KiB of each block's shared memory for itself.
  const std::uint64_t shared = gpu.capability >= 80 ? round_up(block.shared_bytes + 1024, 128)
                                                    : round_up(block.shared_bytes, 256);
  if (shared > 0) limit_to(gpu.shared_bytes_per_multiprocessor / shared, "shared memory");
  occupancy.warps = occupancy.blocks * warps;
  return occupancy;
}

}  // namespace pmpp
