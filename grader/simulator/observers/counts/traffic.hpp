#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "grader/simulator/observers/counts/ledger.hpp"
#include "grader/simulator/observers/counts/request.hpp"

namespace pmpp::simulator {

/// What a launch asks of global memory as a whole: the sectors that pass each cache, and the
/// addresses at which atomics queue.
class Traffic {
 public:
  void begin_block(const BlockId& block);
  void add(const MemoryAccess& access, const Service& service);
  void forget(const Object& object);
  /// Writes the launch's counts, and is ready for the next.
  void end_launch(const Ledger& ledger);

 private:
  /// The last blocks to touch a sector, numbered through all launches.
  struct Visitors {
    std::uint32_t loader = 0;
    std::uint32_t storer = 0;
  };
  struct Totals {
    std::uint64_t block_loads = 0;
    std::uint64_t distinct_loads = 0;
    std::uint64_t distinct_stores = 0;
    std::unordered_map<std::uint64_t, std::uint64_t> atomics;  // by address
    std::unordered_map<std::uint64_t, std::uint64_t> turns;    // by stretch of memory
  };
  void add_atomic(const MemoryAccess& access, const Service& service);

  std::vector<std::vector<Visitors>> sectors_;  // by object id
  std::vector<std::uint32_t> running_blocks_;   // by slot
  std::uint32_t last_block_ = 0;
  std::uint32_t last_block_before_launch_ = 0;
  Totals totals_;
};

}  // namespace pmpp::simulator
