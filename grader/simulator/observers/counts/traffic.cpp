#include "grader/simulator/observers/counts/traffic.hpp"

#include <algorithm>

namespace pmpp::simulator {
namespace {

// Histograms timed on an H100 behave as if one atomic unit serves this many bytes, a sector at a
// time, and as if a floating-point addition takes it two turns.
constexpr unsigned stretch_bytes = 512;

std::uint64_t largest(const std::unordered_map<std::uint64_t, std::uint64_t>& counts) {
  std::uint64_t most = 0;
  for (const auto& [key, count] : counts) most = std::max(most, count);
  return most;
}

}  // namespace

void Traffic::begin_block(const BlockId& block) {
  if (block.slot >= running_blocks_.size()) running_blocks_.resize(block.slot + 1);
  running_blocks_[block.slot] = ++last_block_;
}

void Traffic::add(const MemoryAccess& access, const Service& service) {
  const Object& object = *access.object;
  if (object.id >= sectors_.size()) sectors_.resize(object.id + 1);
  std::vector<Visitors>& sectors = sectors_[object.id];
  const std::uint32_t block = running_blocks_[access.site.block->slot];
  for (const unsigned lane : EachLane{service.sector_leaders}) {
    const std::size_t index = access.offsets[lane] / sector_bytes;
    if (index >= sectors.size()) sectors.resize(index + 1);
    Visitors& visitors = sectors[index];
    if (access.kind == AccessKind::load) {
      totals_.distinct_loads += visitors.loader <= last_block_before_launch_ ? 1 : 0;
      totals_.block_loads += visitors.loader != block ? 1 : 0;
      visitors.loader = block;
    } else {
      totals_.distinct_stores += visitors.storer <= last_block_before_launch_ ? 1 : 0;
      visitors.storer = block;
    }
  }
  if (access.kind == AccessKind::atomic) add_atomic(access, service);
}

void Traffic::add_atomic(const MemoryAccess& access, const Service& service) {
  const Request request = request_of(access);
  const bool is_combined = service.addresses == 1 && adds_integers(access);
  const bool is_float = access.operation == AtomicOperation::add && !adds_integers(access);
  PerLane<unsigned> sharers{};  // per lane: those with its address
  for (const unsigned lane : EachLane{leaders(request, request.size)}) {
    for (const unsigned other : EachLane{request.lanes}) {
      sharers[lane] += request.positions[other] == request.positions[lane] ? 1 : 0;
    }
    totals_.atomics[access.addresses[lane]] += sharers[lane];
  }
  for (const unsigned lane : EachLane{service.sector_leaders}) {
    unsigned turns = 1;
    for (const unsigned other : EachLane{is_combined ? 0 : request.lanes}) {
      if ((request.positions[other] ^ request.positions[lane]) < sector_bytes) {
        turns = std::max(turns, sharers[other]);
      }
    }
    totals_.turns[access.addresses[lane] / stretch_bytes] += is_float ? 2 * turns : turns;
  }
}

void Traffic::forget(const Object& object) {
  if (object.id < sectors_.size()) sectors_[object.id] = std::vector<Visitors>();
}

void Traffic::end_launch(const Ledger& ledger) {
  ledger.add("block_load_sectors", totals_.block_loads);
  ledger.add("distinct_load_sectors", totals_.distinct_loads);
  ledger.add("distinct_store_sectors", totals_.distinct_stores);
  ledger.add("busiest_address_atomics", largest(totals_.atomics));
  ledger.add("atomic_turns", largest(totals_.turns));
  totals_ = {};
  last_block_before_launch_ = last_block_;
}

}  // namespace pmpp::simulator
