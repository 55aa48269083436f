#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <vector>

#include "grader/findings/counters.hpp"
#include "grader/simulator/device/observer.hpp"

namespace pmpp::simulator {

/// std::popcount is a library call in a portable build, and most warps are full.
inline unsigned count_lanes(LaneMask lanes) {
  return lanes == all_lanes ? warp_size : std::popcount(lanes);
}

/// Adds counts to a launch, and to one of its lines and arguments.
class Ledger {
 public:
  explicit Ledger(LaunchRecord& record, const Line* line = nullptr, const Object* object = nullptr)
      : record_(record), line_(line), object_(object) {}

  void add(CounterName name, std::uint64_t amount) const;

 private:
  Counts& line_counts() const;

  LaunchRecord& record_;
  const Line* line_;
  const Object* object_;
};

/// What a tally is kept for. A library function's instruction can serve several of the student's
/// lines, and any instruction several objects.
struct Place {
  const Instruction* instruction = nullptr;
  const Line* line = nullptr;
  const Object* object = nullptr;
};

/// The running totals of one launch. They become named counts only when it ends.
template <class Tally>
class Tallies {
 public:
  struct Entry : Tally, Place {
    Entry* next = nullptr;  // of the same instruction
  };

  Entry& at(const Site& site, const Object* object = nullptr) {
    const std::uint32_t id = site.instruction->id;
    for (Entry* entry = id < first_.size() ? first_[id] : nullptr; entry; entry = entry->next) {
      if (entry->line == site.line && entry->object == object) return *entry;
    }
    return add({site.instruction, site.line, object});
  }

  /// In the order of first execution.
  std::deque<Entry>& entries() { return entries_; }

  void clear() {
    for (const Entry& entry : entries_) first_[entry.instruction->id] = nullptr;
    entries_.clear();
  }

 private:
  [[gnu::noinline]] Entry& add(const Place& place) {
    const std::uint32_t id = place.instruction->id;
    if (id >= first_.size()) first_.resize(id + 1);
    first_[id] = &entries_.emplace_back(Entry{{}, place, first_[id]});
    return *first_[id];
  }

  std::vector<Entry*> first_;  // by instruction id
  std::deque<Entry> entries_;
};

}  // namespace pmpp::simulator
