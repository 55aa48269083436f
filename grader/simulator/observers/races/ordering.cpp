#include "grader/simulator/observers/races/ordering.hpp"

#include <algorithm>

namespace pmpp::simulator::races {
namespace {

// A clock has an entry for each warp of a block, and one more for all of its threads.
constexpr unsigned whole_block = 32;

Clock::Key key_of(ThreadId thread, unsigned warp) {
  return thread.block() * 64 + warp;
}

bool acquires(Order order) {
  return order == Order::acquire || order >= Order::acq_rel;
}

bool releases(Order order) {
  return order >= Order::release;
}

// The first of `lanes`, and the others that use its address.
LaneMask with_first_address(const MemoryAccess& access, LaneMask lanes) {
  const std::uint32_t offset = access.offsets[first_lane(lanes)];
  LaneMask same = 0;
  for (const unsigned lane : EachLane{lanes}) {
    if (access.offsets[lane] == offset) same |= lane_bit(lane);
  }
  return same;
}

}  // namespace

void Ordering::begin_launch(const Launch& launch) {
  launch_start_ = ++now_;
  threads_ = launch.block[0] * launch.block[1] * launch.block[2];
  has_published_ = false;
  messages_ = Messages();
  last_signal_.clear();
}

void Ordering::begin_block(const BlockId& id) {
  if (id.slot >= blocks_.size()) blocks_.resize(id.slot + 1);
  const unsigned warps = (threads_ + warp_size - 1) / warp_size;
  Block& block = blocks_[id.slot] = {};
  block.phase_start = ++now_;
  block.live.assign(warps, all_lanes);
  block.live.back() >>= warps * warp_size - threads_;
  block.warp_met.resize(warps);
  for (Knowledge& knowledge : block.knowledge) knowledge = Knowledge(warps);
}

// What some lanes can pass on: what they know and, in the first two views, what they have done.
Clock Ordering::snapshot(View view, const Site& site, LaneMask lanes) {
  const Block& block = blocks_[site.block->slot];
  Clock known = block.knowledge[view].of(site.warp, lanes);
  if (view > loose) return known;

  const ThreadId thread = thread_at(site, 0);
  PerLane<Time> times;
  times.fill(block.phase_start);
  Clock done(key_of(thread, whole_block), times);
  times.fill(block.warp_met[site.warp][view]);
  ++now_;
  for (const unsigned lane : EachLane{lanes}) times[lane] = now_;
  done.join(Clock(key_of(thread, site.warp), times));
  known.join(done);
  return known;
}

void Ordering::arrive(const BarrierArrival& arrival) {
  if (arrival.expected_threads == 0 && arrival.waits) return;
  auto& brought = blocks_[arrival.site.block->slot].barriers[arrival.barrier];
  for (const View view : {firm, loose, for_block, for_device}) {
    brought[view].join(snapshot(view, arrival.site, arrival.site.lanes));
  }
}

void Ordering::release(const BarrierRelease& release) {
  Block& block = blocks_[release.block->slot];
  int absent = 0;
  for (const LaneMask lanes : block.live) absent += std::popcount(lanes);
  for (const BarrierArrival& arrival : release.arrivals) {
    if (arrival.waits) absent -= std::popcount(arrival.site.lanes);
  }

  const auto brought = block.barriers.extract(release.barrier);
  if (absent <= 0) {
    block.phase_start = ++now_;
    for (Knowledge& knowledge : block.knowledge) knowledge.share_in_block();
    return;
  }
  for (const BarrierArrival& arrival : release.arrivals) {
    for (unsigned view = 0; brought && arrival.waits && view < views; ++view) {
      block.knowledge[view].learn(arrival.site.warp, arrival.site.lanes, brought.mapped()[view]);
    }
  }
}

void Ordering::meet(const WarpSync& sync) {
  const Site& site = sync.site;
  Block& block = blocks_[site.block->slot];
  const bool is_whole_warp = (block.live[site.warp] & ~site.lanes) == 0;
  for (const View view : {firm, loose, for_block, for_device}) {
    if (view == firm && sync.kind != Collective::sync) continue;
    if (is_whole_warp) {
      block.knowledge[view].share_in_warp(site.warp);
      if (view <= loose) block.warp_met[site.warp][view] = ++now_;
    } else {
      block.knowledge[view].learn(site.warp, site.lanes, snapshot(view, site, site.lanes));
    }
  }
}

void Ordering::fence(const Fence& fence) {
  const Site& site = fence.site;
  auto& knowledge = blocks_[site.block->slot].knowledge;
  const Clock clock = snapshot(loose, site, site.lanes);
  knowledge[firm].learn(site.warp, site.lanes, clock);
  knowledge[for_block].learn(site.warp, site.lanes, clock);
  if (fence.scope != Scope::block) knowledge[for_device].learn(site.warp, site.lanes, clock);
  has_published_ = true;
}

void Ordering::communicate(const MemoryAccess& access, bool writes) {
  const Site& site = access.site;
  const bool reads = access.kind != AccessKind::store;
  if (access.object->space == Space::global) {
    blocks_[site.block->slot].has_polled |= reads;
    if (writes) {
      const std::size_t block = thread_at(site, 0).block();
      last_signal_.resize(std::max(last_signal_.size(), block + 1));
      last_signal_[block] = now_;
    }
  }

  has_published_ |= releases(access.order);
  if (!has_published_) return;
  for (LaneMask rest = site.lanes; rest != 0;) {
    const LaneMask lanes = with_first_address(access, rest);
    if (writes) send(access, lanes);
    if (reads) receive(access, lanes);
    rest &= ~lanes;
  }
}

void Ordering::send(const MemoryAccess& access, LaneMask lanes) {
  Block& block = blocks_[access.site.block->slot];
  const std::uint64_t address = access.addresses[first_lane(lanes)];
  const Clock released = releases(access.order) ? snapshot(loose, access.site, lanes) : Clock();
  const auto post = [&](Messages& messages, View view) {
    Clock clock = snapshot(view, access.site, lanes);
    if (view == for_block || access.scope != Scope::block) clock.join(released);
    if (!clock.is_empty()) messages[address].join(clock);
  };
  post(block.messages, for_block);
  if (access.object->space == Space::global) post(messages_, for_device);
}

Clock Ordering::message_for(const MemoryAccess& access, unsigned lane) const {
  Clock clock;
  for (const Messages* messages : {&blocks_[access.site.block->slot].messages, &messages_}) {
    const auto message = messages->find(access.addresses[lane]);
    if (message != messages->end()) clock.join(message->second);
  }
  return clock;
}

void Ordering::receive(const MemoryAccess& access, LaneMask lanes) {
  const Clock clock = message_for(access, first_lane(lanes));
  auto& knowledge = blocks_[access.site.block->slot].knowledge;
  knowledge[loose].learn(access.site.warp, lanes, clock);
  if (acquires(access.order)) knowledge[firm].learn(access.site.warp, lanes, clock);
}

bool Ordering::knows(View view, const Access& earlier, const Site& site, unsigned lane) const {
  const Block& block = blocks_[site.block->slot];
  const ThreadId other = earlier.thread;
  if (distance(other, thread_at(site, lane)) == Distance::warp &&
      earlier.time < block.warp_met[site.warp][view]) {
    return true;
  }
  const auto known_until = [&](unsigned warp) {
    return block.knowledge[view].at(site.warp, lane, key_of(other, warp), other.lane());
  };
  return earlier.time < known_until(other.warp()) || earlier.time < known_until(whole_block);
}

Ordered Ordering::orders(const Access& earlier, const Site& site, unsigned lane) const {
  if (earlier.time == in_flight) return Ordered::no;
  const Distance apart = distance(earlier.thread, thread_at(site, lane));
  if (apart == Distance::thread) return Ordered::firmly;
  if (apart != Distance::grid && earlier.time < phase_start(*site.block)) return Ordered::firmly;
  if (knows(firm, earlier, site, lane)) return Ordered::firmly;
  return knows(loose, earlier, site, lane) ? Ordered::loosely : Ordered::no;
}

bool Ordering::has_received_all(const MemoryAccess& access, unsigned lane) const {
  const Clock message = message_for(access, lane);
  const Knowledge& knowledge = blocks_[access.site.block->slot].knowledge[loose];
  return !message.is_empty() && knowledge.of(access.site.warp, lane_bit(lane)).includes(message);
}

bool Ordering::has_fenced(const Site& site) const {
  return !blocks_[site.block->slot].knowledge[for_block].is_empty(site.warp, site.lanes);
}

bool Ordering::may_have_signalled(const Access& earlier, const BlockId& block) const {
  const std::size_t writer = earlier.thread.block();
  return blocks_[block.slot].has_polled && writer < last_signal_.size() &&
         last_signal_[writer] >= earlier.time;
}

}  // namespace pmpp::simulator::races
