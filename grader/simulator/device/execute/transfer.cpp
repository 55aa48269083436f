// Moving the bytes, and their shadows, of accesses that have been checked.
#include <algorithm>

#include "grader/simulator/device/execute/access.hpp"
#include "grader/simulator/device/execute/undefined.hpp"

namespace pmpp::simulator {
namespace {

/// Calls `visit(lane, size)` for each lane, with a size that the compiler knows.
template <class Visit>
void for_each_lane(LaneMask lanes, unsigned size, const Visit& visit) {
  const auto loop = [&]<unsigned known>() {
    if (lanes == all_lanes) {
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < warp_size; ++lane)
        visit(lane, std::integral_constant<unsigned, known>{});
      return;
    }
    for (const unsigned lane : EachLane{lanes})
      visit(lane, std::integral_constant<unsigned, known>{});
  };
  switch (size) {
    case 1:
      return loop.template operator()<1>();
    case 2:
      return loop.template operator()<2>();
    case 4:
      return loop.template operator()<4>();
    case 8:
      return loop.template operator()<8>();
    default:
      return loop.template operator()<Transfer::max_bytes>();
  }
}

// An element is undefined only if all its bytes are, since a struct is often copied in words that
// hold both fields and padding.
Undefined find_undefined(Warp& warp, const Instruction& instruction, const Part& part,
                         unsigned start, unsigned bytes) {
  const OriginId* shadow = part.region.shadow + start;
  Undefined undefined;
  if (part.lanes == all_lanes && part.region.lane_stride == 0) {  // nearly always, all is defined
    OriginId any = defined_value;
#pragma GCC unroll 8
    for (const std::uint32_t offset : part.offsets) any |= shadow[offset];
    if (any == defined_value) return undefined;
  }
  for (const unsigned lane : EachLane{part.lanes}) {
    const OriginId* states = shadow + part.index(lane);
    if (*states != defined_value && std::count(states, states + bytes, defined_value) == 0) {
      undefined.lanes |= lane_bit(lane);
    }
  }
  if (undefined.lanes == 0) return undefined;
  const unsigned lane = first_lane(undefined.lanes);
  undefined.origin = shadow[part.index(lane)];
  if (undefined.origin == never_written) {
    undefined.origin = origin_at(
        warp, instruction, lane,
        {.object = part.region.object, .offset = part.offsets[lane] + start, .size = bytes});
  }
  return undefined;
}

}  // namespace

void fetch(Warp& warp, const Instruction& instruction, const Part& part,
           const AccessOptions& options, Transfer& values) {
  const std::byte* data = part.region.data;
  const std::size_t stride = part.region.lane_stride;
  for_each_lane(part.lanes, options.size(), [&, data, stride](unsigned lane, auto size) {
    std::memcpy(&values.bytes[lane * size], data + lane * stride + part.offsets[lane], size);
  });
  if (part.region.shadow == nullptr) return;
  for (unsigned i = 0; i < options.elements; ++i) {
    values.undefined[i] =
        values.undefined[i] |
        find_undefined(warp, instruction, part, i * options.element_bytes, options.element_bytes);
  }
}

void deposit(const Part& part, const AccessOptions& options, const Transfer& values) {
  std::byte* data = part.region.data;
  OriginId* shadow = part.region.shadow;
  const std::size_t stride = part.region.lane_stride;
  for_each_lane(part.lanes, options.size(), [&, data, shadow, stride](unsigned lane, auto size) {
    const std::size_t index = lane * stride + part.offsets[lane];
    std::memcpy(data + index, &values.bytes[lane * size], size);
    if (shadow != nullptr) std::memset(shadow + index, defined_value, size * sizeof(OriginId));
  });
  if (shadow == nullptr) return;
  for (unsigned i = 0; i < options.elements; ++i) {
    for (const unsigned lane : EachLane{values.undefined[i].lanes & part.lanes}) {
      std::fill_n(shadow + part.index(lane) + i * options.element_bytes, options.element_bytes,
                  values.undefined[i].origin);
    }
  }
}

}  // namespace pmpp::simulator
