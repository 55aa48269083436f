#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grader/simulator/device/observer.hpp"

// How the hardware serves one warp's request. tests/counts holds these rules to Nsight Compute.
namespace pmpp::simulator {

inline constexpr unsigned sector_bytes = 32;
inline constexpr unsigned line_bytes = 128;  // of a cache line, and of a row of the 32 banks

struct Request {
  LaneMask lanes = 0;
  unsigned size = 0;
  PerLane<std::uint32_t> positions{};  // bytes from a multiple of line_bytes
};

/// Wavefronts of shared memory, or sectors of global memory.
struct Cost {
  std::uint16_t actual = 0;
  std::uint16_t ideal = 0;  // with no bank conflict, or with the bytes side by side
};

struct Service {
  Cost cost;
  std::uint8_t addresses = 0;        // distinct ones
  std::uint8_t cache_lines = 0;      // global
  LaneMask sector_leaders = 0;       // global: one lane for each sector
  std::array<Cost, 2> if_widened{};  // shared: at 8 and 16 bytes per lane; zero unless aligned so
};

/// The lowest lane for each distinct value of `position / unit`. `unit` is a power of two.
LaneMask leaders(const Request& request, unsigned unit);

/// With `takes_turns`, lanes that share an address are served one by one, as most atomics are.
Cost shared_cost(const Request& request, AccessKind kind, bool takes_turns = false);

/// What the lanes' positions are counted from.
std::uint32_t origin_of(const Object& object);
Request request_of(const MemoryAccess& access);

/// Remembers how an instruction's last pattern of lanes was served, wherever in a line it began.
/// Most instructions repeat one pattern, and comparing it is far cheaper than working it out.
class ServiceCache {
 public:
  const Service& serve(const MemoryAccess& access);
  /// Tells patterns apart.
  [[nodiscard]] std::uint32_t pattern_hash() const { return hash_; }

 private:
  struct Known {
    std::uint64_t pattern = 0;
    Service service;
  };
  void learn(const MemoryAccess& access);

  LaneMask lanes_ = 0;
  unsigned size_ = 0;
  AccessKind kind_ = AccessKind::load;
  PerLane<std::uint32_t> steps_{};  // from the first lane
  PerLane<std::uint32_t> kept_{};   // all ones for the lanes that take part
  std::uint32_t hash_ = 0;
  std::uint64_t pattern_ = 0;
  std::vector<Known> by_phase_;
};

/// Whether an atomic adds integers, which the compiler and the hardware combine within a warp.
bool adds_integers(const MemoryAccess& access);

}  // namespace pmpp::simulator
