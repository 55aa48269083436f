#include "grader/simulator/observers/races/habits.hpp"

#include <algorithm>
#include <cstring>

namespace pmpp::simulator::races {
namespace {

bool is_spread(const MemoryAccess& access) {
  const std::uint32_t first = access.offsets[first_lane(access.site.lanes)];
  for (const unsigned lane : EachLane{access.site.lanes}) {
    if (access.offsets[lane] != first) return true;
  }
  return false;
}

// atomicAdd(&flag, 0) is the usual way to read a flag.
bool only_reads(const MemoryAccess& access) {
  if (access.operation != AtomicOperation::add && access.operation != AtomicOperation::or_) {
    return false;
  }
  for (const unsigned lane : EachLane{access.site.lanes}) {
    const std::size_t at = lane * access.stride;
    if (std::memcmp(access.previous + at, access.stored + at, access.size) != 0) return false;
  }
  return true;
}

}  // namespace

bool Habits::Footprint::covers(const MemoryAccess& access) const {
  if (object != access.object || (access.site.lanes & ~lanes) != 0) return false;
  for (const unsigned lane : EachLane{access.site.lanes}) {
    if (offsets[lane] != access.offsets[lane]) return false;
  }
  return true;
}

void Habits::Recent::add(const MemoryAccess& access, std::uint32_t origin, std::uint32_t branches) {
  newest = std::ranges::find(footprints, origin, &Footprint::origin) - footprints.begin();
  if (newest == footprints.size()) newest = oldest++ % footprints.size();
  Footprint& footprint = footprints[newest];
  footprint.object = access.object;
  footprint.lanes = access.site.lanes;
  footprint.origin = origin;
  footprint.branches = branches;
  std::memcpy(footprint.offsets.data(), access.offsets, sizeof footprint.offsets);
}

void Habits::begin_launch(const Launch& launch) {
  warps_per_block_ =
      (launch.block[0] * launch.block[1] * launch.block[2] + warp_size - 1) / warp_size;
  origins_.assign(1, {});
  origin_numbers_.clear();
  peeks_.clear();
  has_seen_unlock_ = false;
}

void Habits::begin_block(const BlockId& block) {
  const std::size_t first = block.slot * warps_per_block_;
  warps_.resize(std::max(warps_.size(), first + warps_per_block_));
  std::fill_n(warps_.begin() + first, warps_per_block_, Warp{});
}

std::uint32_t Habits::find_origin(const MemoryAccess& access) {
  const Site& site = access.site;
  if (site.instruction->id >= last_origins_.size()) last_origins_.resize(site.instruction->id + 1);
  std::uint32_t& number = last_origins_[site.instruction->id];
  if (number < origins_.size() && origins_[number].instruction == site.instruction &&
      origins_[number].line == site.line) {
    return number;
  }
  const auto [entry, is_new] =
      origin_numbers_.try_emplace({site.instruction, site.line}, origins_.size());
  if (is_new) origins_.push_back({site.instruction, site.line, site.function, access.size, {}});
  return number = entry->second;
}

Access Habits::describe(const MemoryAccess& access, Time phase_start) {
  Warp& warp = warp_at(access.site);
  if (warp.phase_start != phase_start) {
    warp.phase_start = phase_start;
    warp.loaded = warp.stored = 0;
    warp.store_origins_before_barrier = warp.store_origins;
    for (Footprint& load : warp.loads.footprints) load.object = nullptr;
    // A counter in global memory stays the same counter, but shared memory is used afresh.
    for (Footprint& atomic : warp.atomics.footprints) {
      if (atomic.object != nullptr && atomic.object->space == Space::shared)
        atomic.object = nullptr;
    }
  }

  const std::uint64_t object_bit = std::uint64_t{1} << (access.object->id % 64);
  Access record;
  record.origin = find_origin(access);
  record.kind = access.kind;
  record.follows_store = (warp.stored & object_bit) != 0;
  if (access.order == Order::volatile_) {
    record.strength = Strength::volatile_;
  } else if (access.order != Order::weak || access.kind == AccessKind::atomic) {
    record.strength = Strength::atomic;
    record.is_block_scoped = access.scope == Scope::block;
  }

  watch_for_unlock(access, warp);
  if (access.kind == AccessKind::load) {
    warp.loaded |= object_bit;
    warp.loads.add(access, record.origin, warp.branches);
  } else if (access.kind == AccessKind::store) {
    // A warp that only loads a halo never reads the tile, but it does come round to its store
    // again.
    const std::uint64_t origin_bit = std::uint64_t{1} << (record.origin % 64);
    record.is_refill =
        (warp.loaded & object_bit) != 0 || (warp.store_origins_before_barrier & origin_bit) != 0;
    warp.store_origins |= origin_bit;
    warp.stored |= object_bit;
    describe_store(access, warp, record);
  } else {
    describe_atomic(access, warp, record);
  }
  return record;
}

void Habits::watch_for_unlock(const MemoryAccess& access, const Warp& warp) {
  if (access.object != warp.swapped || access.kind == AccessKind::load) return;
  has_seen_unlock_ |= access.site.line != warp.swapped_at || access.operation != warp.swapped_by;
}

void Habits::describe_store(const MemoryAccess& access, Warp& warp, Access& record) {
  AccessOrigin& origin = origins_[record.origin];
  origin.is_in_place |= warp.loads.footprints[warp.loads.newest].object == access.object;
  origin.is_under_lock |= warp.has_swapped;
  for (const Footprint& load : warp.loads.footprints) {
    if (!load.covers(access)) continue;
    record.is_rewrite = true;
    origin.own_load = load.origin;
    origin.is_conditional = load.branches != warp.branches;
  }

  record.is_spread = is_spread(access);
  const bool may_be_flag = !record.is_spread && (access.site.lanes & ~warp.just_fenced) == 0;
  warp.just_fenced &= ~access.site.lanes;
  if (record.is_strong() || access.is_async) return;
  const auto is_on_it = [&](const Footprint& atomic) { return atomic.covers(access); };
  if (may_be_flag || std::ranges::any_of(warp.atomics.footprints, is_on_it)) {
    record.strength = Strength::signal;
  }
}

void Habits::describe_atomic(const MemoryAccess& access, Warp& warp, Access& record) {
  for (const Footprint& load : warp.loads.footprints) {
    if (load.covers(access)) peeks_.insert(origins_[load.origin].line);
  }
  warp.has_swapped =
      access.operation == AtomicOperation::cas || access.operation == AtomicOperation::exch;
  if (warp.has_swapped) {
    warp.swapped = access.object;
    warp.swapped_at = access.site.line;
    warp.swapped_by = access.operation;
  }
  if (only_reads(access)) {
    record.kind = AccessKind::load;
  } else {
    warp.just_fenced &= ~access.site.lanes;
    warp.atomics.add(access, record.origin, warp.branches);
  }
}

}  // namespace pmpp::simulator::races
