#include "grader/simulator/observers/races/detector.hpp"

#include <algorithm>
#include <cstring>

namespace pmpp::simulator::races {
namespace {

// The lanes that use the same address as the two lanes below them.
LaneMask third_in_a_row(const MemoryAccess& access) {
  const auto compare_lanes = [&](unsigned first, unsigned end) {
    LaneMask equal = 0;
    for (std::size_t lane = first; lane < end; ++lane) {
      equal |= lane_bits[lane] & -LaneMask{access.offsets[lane] == access.offsets[lane - 1]};
    }
    return equal;
  };
  // Whole vectors of lanes; the two ranges overlap so that neither has a remainder.
  LaneMask repeats = compare_lanes(1, 17) | compare_lanes(16, warp_size);
  repeats &= access.site.lanes & (access.site.lanes << 1);
  return repeats & (repeats << 1);
}

// Keeps the new access, and whichever of the two old ones is farther from it.
inline void keep(Shadow<Access>::Pair& pair, const Access& record, Time floor) {
  const auto apart = [&](const Access& old) { return distance(old.thread, record.thread); };
  if (pair[1].time < floor || apart(pair[0]) >= apart(pair[1])) pair[1] = pair[0];
  pair[0] = record;
}

}  // namespace

bool Detector::Visit::stores(const std::byte* value) const {
  return std::memcmp(value, value_of(record.thread.lane()), std::size_t{1} << shadow.shift) == 0;
}

void Detector::begin_block(const BlockId& id) {
  if (id.slot >= blocks_.size()) blocks_.resize(id.slot + 1);
  Block& block = blocks_[id.slot];
  // The last block's accesses can stay, being older than this block, unless they never ended.
  if (std::exchange(block.has_async_copies, false)) block.shared.clear();
  if (!block.duplicates.empty()) block.duplicates.clear();
}

Shadow<Access>& Detector::shadow_of(const MemoryAccess& access) {
  if (access.object->space != Space::shared) return global_[access.object];
  auto& shadows = blocks_[access.site.block->slot].shared;
  for (auto& [object, shadow] : shadows) {
    if (object == access.object) return shadow;
  }
  return shadows.emplace_back(access.object, Shadow<Access>()).second;
}

template <class Action>
void Detector::for_each_cell(Visit& visit, LaneMask lanes, Action action) {
  const unsigned shift = visit.shadow.shift;
  const std::uint32_t cells = visit.access.size >> shift;
  const ThreadId first = thread_at(visit.access.site, 0);
  for (const unsigned lane : EachLane{lanes}) {
    visit.record.thread = {first.bits + lane};
    const std::uint32_t start = visit.access.offsets[lane] >> shift;
    for (std::uint32_t cell = start; cell != start + cells; ++cell) {
      visit.cell = cell;
      action();
    }
  }
}

void Detector::check(const MemoryAccess& access, const Access& record) {
  const bool is_shared = access.object->space == Space::shared;
  Visit visit{access, shadow_of(access), is_shared,
              is_shared ? ordering_.phase_start(*access.site.block) : ordering_.launch_start(),
              record};
  visit.shadow.fit(access.size);
  const LaneMask lanes = access.site.lanes;
  if (record.kind == AccessKind::load) {
    check_load(visit);
    return;
  }
  Block& block = blocks_[access.site.block->slot];
  block.version += is_shared ? 1 : 0;
  block.has_async_copies |= access.is_async;
  if (record.kind == AccessKind::store) {
    for_each_cell(visit, lanes, [&] { store(visit); });
  } else {
    for_each_cell(visit, lanes, [&] { update(visit); });
  }
}

Detector::Request& Detector::find_request(const Visit& visit) {
  const MemoryAccess& access = visit.access;
  Block& block = blocks_[access.site.block->slot];
  if (std::exchange(block.version_floor, visit.floor) != visit.floor) ++block.version;
  Request& request =
      block.requests[access.addresses[first_lane(access.site.lanes)] % block.requests.size()];
  if (request.version != block.version || request.object != access.object ||
      request.size != access.size || request.lanes != access.site.lanes ||
      std::memcmp(request.offsets.data(), access.offsets, sizeof request.offsets) != 0) {
    request.object = access.object;
    request.version = block.version;
    request.size = access.size;
    request.lanes = access.site.lanes;
    request.warps = 0;
    std::memcpy(request.offsets.data(), access.offsets, sizeof request.offsets);
  }
  return request;
}

inline void Detector::compare(const Visit& visit, const Access& earlier) {
  if (earlier.time < visit.floor) return;
  if (earlier.thread != visit.record.thread || earlier.time == in_flight) examine(visit, earlier);
}

inline void Detector::compare(const Visit& visit, const Pair* earlier) {
  if (earlier == nullptr) return;
  compare(visit, (*earlier)[0]);
  compare(visit, (*earlier)[1]);
}

// Says whether the cell has been written lately.
[[gnu::always_inline]] inline bool Detector::load(const Visit& visit) {
  const Access* stored = visit.shadow.stores.find(visit.cell);
  const Pair* updates = visit.shadow.updates.find(visit.cell);
  const bool is_stored = stored != nullptr && stored->time >= visit.floor;
  if (is_stored) compare(visit, *stored);
  compare(visit, updates);
  keep(visit.shadow.loads[visit.cell], visit.record, visit.floor);
  return is_stored || updates != nullptr;
}

void Detector::check_load(Visit& visit) {
  const Site& site = visit.access.site;
  // Two lanes stand for all that read one cell, unless there is a write to compare them with.
  const LaneMask spared = third_in_a_row(visit.access);
  Request* request = visit.is_shared && spared == 0 ? &find_request(visit) : nullptr;
  if (request != nullptr && (request->warps & (request->warps - 1)) != 0) return;

  bool is_written = false;
  for_each_cell(visit, site.lanes & ~spared, [&] { is_written |= load(visit); });
  if (is_written) {
    for_each_cell(visit, spared, [&] { load(visit); });
  } else if (request != nullptr) {
    request->warps |= lane_bit(site.warp);
  }
}

void Detector::update(const Visit& visit) {
  if (const Access* stored = visit.shadow.stores.find(visit.cell)) compare(visit, *stored);
  compare(visit, visit.shadow.loads.find(visit.cell));
  Pair& updates = visit.shadow.updates[visit.cell];
  if (visit.record.is_block_scoped || updates[0].is_block_scoped) compare(visit, &updates);
  keep(updates, visit.record, visit.floor);
}

void Detector::store(const Visit& visit) {
  // Putting back what was just read, as `d = min(d, x)` may, can only spoil another thread's
  // change, and that races with the read already.
  if (visit.record.is_rewrite && !visit.access.is_async &&
      visit.stores(visit.access.contents + visit.offset())) {
    return;
  }
  Access& stored = visit.shadow.stores[visit.cell];
  if (stored.time == in_flight && visit.access.is_async && stored.thread == visit.record.thread) {
    stored = visit.record;  // the copy has landed
    return;
  }
  Pair* updates = visit.shadow.updates.find(visit.cell);
  compare(visit, updates);
  if (stored.time >= visit.floor && repeats(visit, stored)) {
    add_duplicate(visit, stored);
    return;
  }

  Pair* loads = visit.shadow.loads.find(visit.cell);
  compare(visit, stored);
  compare(visit, loads);
  stored = visit.record;
  if (stored.strength != Strength::plain) return;
  // Whatever is ordered after this store is ordered after those too.
  if (loads != nullptr) *loads = {};
  if (updates != nullptr) *updates = {};
}

void Detector::examine(const Visit& visit, const Access& earlier) {
  const Site& site = visit.access.site;
  const unsigned lane = visit.record.thread.lane();
  const Ordered ordered = ordering_.orders(earlier, site, lane);
  if (ordered == Ordered::firmly) return;
  const Conflict conflict{visit.access.object, visit.offset(), earlier, visit.record};
  if (!needs_order(conflict, habits_)) return;
  if (earlier.is_duplicated && visit.record.kind == AccessKind::load &&
      follows_duplicate(visit, earlier)) {
    return;
  }
  // A flag's own update comes after the fence that it carries, so no clock covers it. But whoever
  // has heard from every writer may reset it, as the last block does with its counter.
  if (earlier.is_strong() && !visit.record.is_strong() &&
      ordering_.has_received_all(visit.access, lane)) {
    return;
  }
  const bool was_signalled = ordering_.may_have_signalled(earlier, *site.block);
  diagnosis_.add(classify(conflict, ordered, was_signalled, habits_), conflict);
}

// Whether a store only repeats the value of another thread's, so that their order cannot matter.
bool Detector::repeats(const Visit& visit, const Access& earlier) const {
  const MemoryAccess& access = visit.access;
  const unsigned lane = visit.record.thread.lane();
  const bool is_ordered =
      !earlier.is_duplicated && ordering_.orders(earlier, access.site, lane) == Ordered::firmly;
  if (is_ordered || access.stored == nullptr) return false;

  const std::byte* old_value = access.contents + visit.offset();
  // The stores of the instruction's lower lanes have not landed yet.
  const unsigned other = earlier.thread.lane();
  if (distance(earlier.thread, visit.record.thread) == Distance::warp && other < lane &&
      has_lane(access.site.lanes, other) && access.offsets[other] == access.offsets[lane]) {
    old_value = visit.value_of(other);
  }
  return visit.stores(old_value);
}

// Like a load, a duplicate races only with a later change of the value.
void Detector::add_duplicate(const Visit& visit, Access& original) {
  const Access& record = visit.record;
  original.is_duplicated = true;
  keep(visit.shadow.loads[visit.cell], record, visit.floor);

  Block& block = blocks_[visit.access.site.block->slot];
  Duplicates& duplicates = block.duplicates[visit.access.object->address + visit.offset()];
  if (duplicates.original != original.time) duplicates = {original.time, {}};
  auto warp = std::ranges::find_if(duplicates.warps, [&](const auto& entry) {
    return entry.first.thread.warp() == record.thread.warp();
  });
  if (warp == duplicates.warps.end()) warp = duplicates.warps.emplace(warp, record, 0);
  warp->second |= lane_bit(record.thread.lane());

  if (record.is_spread && record.origin == original.origin && record.thread != original.thread &&
      record.thread.in_block() == original.thread.in_block()) {
    diagnosis_.add(Mistake::repeated_work, {visit.access.object, visit.offset(), original, record});
  }
}

// A load may rely on any one of the threads that stored the same value.
bool Detector::follows_duplicate(const Visit& visit, const Access& original) const {
  const Site& site = visit.access.site;
  const unsigned lane = visit.record.thread.lane();
  const auto& all = blocks_[site.block->slot].duplicates;
  const auto duplicates = all.find(visit.access.object->address + visit.offset());
  if (duplicates == all.end() || duplicates->second.original != original.time) return false;
  return std::ranges::any_of(duplicates->second.warps, [&](const auto& entry) {
    const auto& [first, lanes] = entry;
    return (first.thread.warp() == site.warp && has_lane(lanes, lane)) ||
           ordering_.orders(first, site, lane) != Ordered::no;
  });
}

}  // namespace pmpp::simulator::races
