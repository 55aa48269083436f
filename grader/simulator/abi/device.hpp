#pragma once

#include <cstddef>

// The GPU that the simulator presents: compute capability 8.0, with few multiprocessors, so that
// grids that are sized from the device stay small.
namespace pmpp::simulator::device {

inline constexpr int multiprocessors = 4;  // unless a worker is started with this variable:
inline constexpr const char* multiprocessors_variable = "PMPP_SIMULATOR_MULTIPROCESSORS";
inline constexpr int clock_kilohertz = 1'410'000;
inline constexpr std::size_t memory_bytes = std::size_t{4} << 30;
inline constexpr int memory_kilohertz = 1'215'000;
inline constexpr int memory_bus_bits = 192;
inline constexpr double memory_bytes_per_second = 2e3 * memory_kilohertz * memory_bus_bits / 8;
inline constexpr double link_bytes_per_second = 12e9;

inline constexpr int warp_size = 32;
inline constexpr int threads_per_block = 1024;
inline constexpr int block_depth = 64;
inline constexpr int grid_width = 0x7fffffff;
inline constexpr int grid_height = 65535;  // and depth
inline constexpr int threads_per_multiprocessor = 2048;
inline constexpr int blocks_per_multiprocessor = 32;
inline constexpr int registers = 65536;

inline constexpr int shared_per_block = 48 << 10;
inline constexpr int shared_per_block_on_request = 163 << 10;
inline constexpr int shared_reserved_per_block = 1 << 10;
inline constexpr int shared_per_multiprocessor = 164 << 10;

inline constexpr int pitch_alignment = 512;
inline constexpr int texture_alignment = 512;
inline constexpr int texture_pitch_alignment = 32;
inline constexpr int texture_width = 131072;
inline constexpr int texture_height = 65536;
inline constexpr int highest_stream_priority = -5;

}  // namespace pmpp::simulator::device
