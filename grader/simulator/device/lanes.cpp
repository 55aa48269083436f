#include "grader/simulator/device/lanes.hpp"

#include <cstdlib>

#include "grader/simulator/device/instruction.hpp"

namespace pmpp::simulator {
namespace {

template <class T>
void merge(T* __restrict destination, const T* __restrict source, LaneMask mask) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const T chosen = (mask & lane_bits[lane]) != 0 ? ~T{0} : T{0};
    destination[lane] = (source[lane] & chosen) | (destination[lane] & ~chosen);
  }
}

void merge_any(void* destination, const void* source, LaneMask mask, unsigned lane_bytes) {
  if (lane_bytes == 4) {
    merge(static_cast<std::uint32_t*>(destination), static_cast<const std::uint32_t*>(source),
          mask);
  } else {
    merge(static_cast<std::uint64_t*>(destination), static_cast<const std::uint64_t*>(source),
          mask);
  }
}

}  // namespace

bool use_avx2() {
#if defined(__x86_64__)
  static const bool usable = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2") && std::getenv("PMPP_SIMULATOR_PORTABLE") == nullptr;
  }();
  return usable;
#else
  return false;
#endif
}

void (*const merge_lanes)(void*, const void*, LaneMask, unsigned) = fastest<merge_any>();

}  // namespace pmpp::simulator
