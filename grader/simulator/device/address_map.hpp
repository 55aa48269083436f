#pragma once

#include <cstdint>

// The generic addresses that are not in Memory. They lie above any address of the host's.
namespace pmpp::simulator {

/// A generic shared address is this plus the 32-bit address in the shared space.
inline constexpr std::uint64_t shared_window = std::uint64_t{1} << 52;
inline constexpr std::uint64_t local_window = std::uint64_t{2} << 52;
inline constexpr std::uint64_t function_window = std::uint64_t{3} << 52;

constexpr bool is_shared_address(std::uint64_t address) {
  return (address - shared_window) >> 32 == 0;
}
constexpr bool is_local_address(std::uint64_t address) {
  return address >> 52 == local_window >> 52;
}

/// A local address names a frame of the thread's call stack and a variable of that frame. The local
/// space uses the same addresses as the generic one.
struct LocalAddress {
  static constexpr unsigned variable_shift = 24;
  static constexpr unsigned depth_shift = 36;
  static constexpr unsigned max_variables = 1 << (depth_shift - variable_shift);
  static constexpr std::uint64_t middle = 1 << (variable_shift - 1);

  static constexpr std::uint64_t make(std::uint64_t depth, std::uint64_t variable,
                                      std::uint64_t frame_offset) {
    return local_window + (depth << depth_shift) + (variable << variable_shift) + middle +
           frame_offset;
  }
  static constexpr unsigned depth(std::uint64_t address) {
    return static_cast<unsigned>((address - local_window) >> depth_shift);
  }
  static constexpr unsigned variable(std::uint64_t address) {
    return static_cast<unsigned>(address >> variable_shift) % max_variables;
  }
};

}  // namespace pmpp::simulator
