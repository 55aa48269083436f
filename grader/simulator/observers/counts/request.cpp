#include "grader/simulator/observers/counts/request.hpp"

#include <algorithm>
#include <bit>

#include "grader/simulator/observers/counts/ledger.hpp"

namespace pmpp::simulator {
namespace {

constexpr unsigned bank_bytes = 4;
constexpr unsigned widest_access = 16;

bool agrees_with_neighbour(const Request& request, unsigned distance) {
  for (const unsigned lane : EachLane{request.lanes}) {
    const unsigned other = lane ^ distance;
    if (has_lane(request.lanes, other) && request.positions[other] != request.positions[lane]) {
      return false;
    }
  }
  return true;
}

Service serve_shared(const MemoryAccess& access, Request request) {
  const bool is_atomic = access.kind == AccessKind::atomic;
  Service service{.cost = shared_cost(request, access.kind, is_atomic && !adds_integers(access))};
  if (is_atomic) {
    service.addresses = count_lanes(leaders(request, request.size));
    return service;
  }
  std::uint32_t low_bits = 0;
  for (const unsigned lane : EachLane{request.lanes}) low_bits |= request.positions[lane];
  for (const unsigned wide : {0, 1}) {
    request.size = 8U << wide;
    if (request.size > access.size && low_bits % request.size == 0) {
      service.if_widened[wide] = shared_cost(request, access.kind);
    }
  }
  return service;
}

Service serve_global(Request request) {
  Service service;
  request.lanes = leaders(request, request.size);
  service.addresses = count_lanes(request.lanes);
  service.sector_leaders = request.lanes = leaders(request, sector_bytes);
  service.cost.actual = count_lanes(request.lanes);
  service.cost.ideal = (service.addresses * request.size + sector_bytes - 1) / sector_bytes;
  service.cache_lines = count_lanes(leaders(request, line_bytes));
  return service;
}

}  // namespace

LaneMask leaders(const Request& request, unsigned unit) {
  PerLane<std::uint32_t> seen;
  auto end = seen.begin();
  std::uint32_t highest = 0;
  LaneMask found = 0;
  for (const unsigned lane : EachLane{request.lanes}) {
    const std::uint32_t key = request.positions[lane] & ~(unit - 1);
    // Addresses mostly rise with the lane, which spares the search.
    if (found != 0 && key <= highest &&
        (key == end[-1] || std::find(seen.begin(), end, key) != end)) {
      continue;
    }
    *end++ = key;
    highest = std::max(highest, key);
    found |= lane_bit(lane);
  }
  return found;
}

// A wavefront carries 128 bytes of registers, so 8-byte accesses go by half-warps and 16-byte ones
// by quarters, and conflicts arise only within such a part. A load's parts are twice as large if
// all lanes share their address with the lane 1 away, or all with the lane 2 away.
Cost shared_cost(const Request& request, AccessKind kind, bool takes_turns) {
  const unsigned unit = std::max(request.size, bank_bytes);
  unsigned part_lanes = line_bytes / unit;
  if (part_lanes < warp_size && kind == AccessKind::load &&
      (agrees_with_neighbour(request, 1) || agrees_with_neighbour(request, 2))) {
    part_lanes *= 2;
  }
  Cost cost;
  Request part = request;
  for (unsigned first = 0; first < warp_size; first += part_lanes) {
    part.lanes = request.lanes & (all_lanes >> (warp_size - part_lanes) << first);
    if (part.lanes == 0) continue;
    std::array<std::uint8_t, line_bytes / bank_bytes> queues{};
    std::uint8_t longest = 0;
    for (const unsigned lane : EachLane{takes_turns ? part.lanes : leaders(part, unit)}) {
      longest = std::max(longest, ++queues[part.positions[lane] % line_bytes / bank_bytes]);
    }
    cost.actual += longest;
    ++cost.ideal;
  }
  return cost;
}

std::uint32_t origin_of(const Object& object) {
  return object.space == Space::shared ? object.packed_offset : object.address % line_bytes;
}

Request request_of(const MemoryAccess& access) {
  Request request{access.site.lanes, access.size};
  const std::uint32_t origin = origin_of(*access.object);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    request.positions[lane] = origin + access.offsets[lane];
  }
  return request;
}

bool adds_integers(const MemoryAccess& access) {
  const std::string_view mnemonic = access.site.instruction->mnemonic;
  return access.operation == AtomicOperation::add &&
         (mnemonic.ends_with("u32") || mnemonic.ends_with("s32") || mnemonic.ends_with("u64"));
}

const Service& ServiceCache::serve(const MemoryAccess& access) {
  const std::uint32_t first = access.offsets[first_lane(access.site.lanes)];
  std::uint32_t difference = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    difference |= ((access.offsets[lane] - first) ^ steps_[lane]) & kept_[lane];
  }
  if (difference != 0 || access.site.lanes != lanes_ || access.size != size_ ||
      access.kind != kind_) {
    learn(access);
  }
  // Moving a request by whole banks only turns the banks around.
  const bool is_shared = access.object->space == Space::shared;
  const std::uint32_t position = origin_of(*access.object) + first;
  const unsigned phase = (is_shared ? position % widest_access : position % line_bytes) >>
                         std::countr_zero(access.size);
  if (phase >= by_phase_.size()) by_phase_.resize(phase + 1);
  Known& known = by_phase_[phase];
  if (known.pattern != pattern_) {
    const Request request = request_of(access);
    known = {pattern_, is_shared ? serve_shared(access, request) : serve_global(request)};
  }
  return known.service;
}

void ServiceCache::learn(const MemoryAccess& access) {
  lanes_ = access.site.lanes;
  size_ = access.size;
  kind_ = access.kind;
  ++pattern_;
  const std::uint32_t first = access.offsets[first_lane(lanes_)];
  hash_ = lanes_;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    kept_[lane] = (lanes_ & lane_bits[lane]) != 0 ? ~0U : 0;
    steps_[lane] = (access.offsets[lane] - first) & kept_[lane];
    hash_ += steps_[lane] * (2 * lane + 1);
  }
}

}  // namespace pmpp::simulator
