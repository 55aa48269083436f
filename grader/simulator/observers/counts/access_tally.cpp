#include "grader/simulator/observers/counts/access_tally.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace pmpp::simulator {
namespace {

using Entry = AccessTallies::Entry;
using Neighbours = std::map<std::uint64_t, Entry*>;  // by position_sum

constexpr unsigned word_bytes = 4;

/// The accesses that fill `width` bytes from `first` on; none if there is a gap.
std::vector<Entry*> filling(const Neighbours& neighbours, const Entry& first, unsigned width) {
  std::vector<Entry*> parts;
  unsigned filled = 0;
  while (filled < width) {
    const auto next = neighbours.find(first.position_sum + filled * first.requests);
    if (next == neighbours.end()) break;
    parts.push_back(next->second);
    filled += next->second->size;
  }
  return filled == width ? parts : std::vector<Entry*>();
}

void join(const Neighbours& neighbours) {
  for (const auto& [position, first] : neighbours) {
    for (const unsigned wide : {1, 0}) {
      if (first->run == 0 || first->aligned_requests[wide] != first->requests) continue;
      const std::vector<Entry*> parts = filling(neighbours, *first, 8U << wide);
      if (parts.empty()) continue;
      for (Entry* part : parts) {
        part->run = 0;
        part->cost = {};
      }
      first->cost = first->if_widened[wide];
      first->worst.size = 8U << wide;
      first->worst_cost = shared_cost(first->worst, first->kind);
    }
  }
}

void add_global(const Ledger& ledger, const Entry& entry) {
  const std::uint64_t bytes = entry.lanes * entry.size;
  const std::uint64_t words = entry.lanes * std::max(entry.size / word_bytes, 1U);
  ledger.add("cache_lines", entry.cache_lines);
  switch (entry.kind) {
    case AccessKind::load:
      ledger.add("global_words_read", words);
      if (entry.instruction->mnemonic.starts_with("t")) break;  // tex and tld4
      ledger.add("global_loads", entry.lanes);
      ledger.add("global_load_requests", entry.requests);
      ledger.add("global_load_bytes", bytes);
      ledger.add("global_load_sectors", entry.cost.actual);
      ledger.add("global_load_ideal_sectors", entry.cost.ideal);
      if (entry.is_async) ledger.add("async_copy_bytes", bytes);
      break;
    case AccessKind::store:
      ledger.add("global_words_written", words);
      ledger.add("global_stores", entry.lanes);
      ledger.add("global_store_requests", entry.requests);
      ledger.add("global_store_bytes", bytes);
      ledger.add("global_store_sectors", entry.cost.actual);
      ledger.add("global_store_ideal_sectors", entry.cost.ideal);
      break;
    case AccessKind::atomic:
      ledger.add("global_words_written", words);
      ledger.add("global_atomics", entry.lanes);
      ledger.add("global_atomic_requests", entry.requests);
      ledger.add("global_atomic_sectors", entry.cost.actual);
      ledger.add("global_atomic_conflicts", entry.lanes - entry.addresses);
  }
}

void add_shared(const Ledger& ledger, const Entry& entry) {
  switch (entry.kind) {
    case AccessKind::load:
      ledger.add("shared_loads", entry.lanes);
      ledger.add("shared_load_requests", entry.requests);
      ledger.add("shared_load_bytes", entry.lanes * entry.size);
      ledger.add("shared_load_wavefronts", entry.cost.actual);
      ledger.add("shared_load_conflicts", entry.cost.excess());
      break;
    case AccessKind::store:
      ledger.add("shared_stores", entry.lanes);
      ledger.add("shared_store_requests", entry.requests);
      ledger.add("shared_store_bytes", entry.lanes * entry.size);
      ledger.add("shared_store_wavefronts", entry.cost.actual);
      ledger.add("shared_store_conflicts", entry.cost.excess());
      break;
    case AccessKind::atomic:
      ledger.add("shared_atomics", entry.lanes);
      ledger.add("shared_atomic_requests", entry.requests);
      ledger.add("shared_atomic_wavefronts", entry.cost.actual);
      ledger.add("shared_atomic_conflicts", entry.lanes - entry.addresses);
  }
}

void add_access(const Ledger& ledger, const Entry& entry) {
  if (entry.object->space == Space::global) add_global(ledger, entry);
  if (entry.object->space == Space::shared) add_shared(ledger, entry);
  if (entry.object->space == Space::constant) {
    ledger.add("constant_loads", entry.lanes);
    ledger.add("constant_load_requests", entry.requests);
    ledger.add("constant_load_replays", entry.addresses - entry.requests);
  }
  if (entry.object->space == Space::local) {
    ledger.add("local_loads", entry.kind == AccessKind::load ? entry.lanes : 0);
    ledger.add("local_stores", entry.kind == AccessKind::load ? 0 : entry.lanes);
  }
}

AccessSample sample_of(const Entry& entry) {
  constexpr std::array kinds{"load", "store", "atomic"};
  AccessSample sample{.where = entry.line->where,
                      .space = std::string(name_of(entry.object->space)),
                      .kind = kinds.at(static_cast<std::size_t>(entry.kind)),
                      .variable = entry.worst_object->name,
                      .size = entry.worst.size,
                      .positions = std::vector<std::int64_t>(warp_size, -1),
                      .cost = entry.worst_cost.actual,
                      .ideal = entry.worst_cost.ideal};
  for (const unsigned lane : EachLane{entry.worst.lanes}) {
    sample.positions[lane] = entry.worst.positions[lane];
  }
  return sample;
}

}  // namespace

void join_shared_accesses(AccessTallies& tallies) {
  std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint64_t, std::uint64_t>, Neighbours>
      alike;
  for (Entry& entry : tallies.entries()) {
    if (entry.run == 0) continue;
    alike[{entry.run, entry.object->id, entry.requests, entry.pattern_sum}].emplace(
        entry.position_sum, &entry);
  }
  for (const auto& [key, neighbours] : alike) join(neighbours);
}

void write_accesses(AccessTallies& tallies, LaunchRecord& record) {
  const auto waste = [](const Entry* entry) {
    return std::pair(entry->cost.excess(), entry->cost.actual);
  };
  std::map<Space, const Entry*> worst;
  for (const Entry& entry : tallies.entries()) {
    add_access(Ledger(record, entry.line, entry.object), entry);
    if (entry.cost.actual == 0 || entry.line == nullptr || !entry.line->is_students) continue;
    const Entry*& held = worst[entry.object->space];
    if (held == nullptr || waste(&entry) > waste(held)) held = &entry;
  }
  for (const auto& [space, entry] : worst) record.samples.push_back(sample_of(*entry));
}

}  // namespace pmpp::simulator
