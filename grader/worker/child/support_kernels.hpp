#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "grader/worker/protocol.hpp"

// The worker's way to the kernels in support.cu. None of it is used on the simulator.
namespace pmpp::worker::support {

/// Loads the kernels and proves that the GPU computes with them.
void load(const std::string& path, const Gpu& gpu);
void prove_gpu();

/// Byte offsets into device memory.
std::optional<std::uint64_t> find_difference(const void* a, const void* b, std::size_t bytes);
std::optional<std::uint64_t> find_four_bytes_of(unsigned char value, const void* data,
                                                std::size_t bytes);

/// Leaves none of the student's data in the L2 cache, and nothing to be written back.
void flush_cache();

Ceilings measure_ceilings();

}  // namespace pmpp::worker::support
