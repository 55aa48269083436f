#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/simulator/ptx/type.hpp"

namespace pmpp::simulator {

/// The state of one byte or register: defined, never written, or a copy of something undefined,
/// in which case Device::origin tells where that was read.
using OriginId = std::uint16_t;
inline constexpr OriginId defined_value = 0;
inline constexpr OriginId never_written = 1;

enum class ObjectKind : std::uint8_t {
  allocation,      // cudaMalloc and its kin
  argument,        // a pointer argument of `solve`
  managed,         // the host can use the address too
  pinned,          // likewise
  registered,      // the program's own host memory, after cudaHostRegister
  variable,        // __device__, __constant__, __shared__, or a local variable
  dynamic_shared,  // all the `extern __shared__` arrays of a kernel
  heap,            // malloc or new in a kernel
  internal,        // the simulator's: kernel parameters, the grid barrier, texture descriptors
};

/// One allocation or variable. Objects lie far apart and addresses are never reused, so an address
/// names its object even when it is out of bounds or freed. An Object lives as long as its device.
struct Object {
  std::uint64_t address = 0;  // generic; 0 for a local, whose address depends on the call depth
  std::uint64_t size = 0;
  Space space = Space::global;
  ObjectKind kind = ObjectKind::allocation;
  bool freed = false;
  bool read_only = false;  // an input of `solve`. Stores still happen: observers judge them.
  std::uint32_t id = 0;    // dense over the device

  /// Shared: the place in the block's packed shared memory, in this launch. Local: in the frame.
  std::uint32_t packed_offset = 0;

  /// Global and constant objects only. `shadow` has an entry per byte, or none if all are defined.
  std::byte* data = nullptr;
  std::vector<OriginId> shadow;

  std::string name;               // as the student wrote it; empty if unknown
  std::string symbol;             // as in the PTX
  std::size_t element_bytes = 0;  // 0 if unknown
  SourceLine allocated_at;
  SourceLine freed_at;

  /// Whether the live object holds all of these bytes.
  [[nodiscard]] bool holds(std::uint64_t first, std::uint64_t bytes) const {
    return !freed && bytes <= size && first - address <= size - bytes;
  }
  [[nodiscard]] bool is_host_accessible() const {
    return reinterpret_cast<std::uintptr_t>(data) == address && data != nullptr;
  }
};

}  // namespace pmpp::simulator
