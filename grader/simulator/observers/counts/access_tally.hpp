#pragma once

#include <array>
#include <cstdint>

#include "grader/simulator/observers/counts/ledger.hpp"
#include "grader/simulator/observers/counts/request.hpp"

namespace pmpp::simulator {

struct CostSum {
  std::uint64_t actual = 0;
  std::uint64_t ideal = 0;

  void operator+=(Cost cost) {
    actual += cost.actual;
    ideal += cost.ideal;
  }
  [[nodiscard]] std::uint64_t excess() const { return actual - ideal; }
};

/// All that one instruction did to one object.
struct AccessTally {
  AccessKind kind = AccessKind::load;
  unsigned size = 0;
  bool is_async = false;
  std::uint64_t requests = 0;
  std::uint64_t lanes = 0;
  std::uint64_t addresses = 0;  // distinct within each request
  std::uint64_t cache_lines = 0;
  CostSum cost;

  // To tell which shared accesses ptxas will join.
  std::uint64_t run = 0;  // the stretch of straight code that it lies in; 0 if it joins none
  std::uint64_t position_sum = 0;
  std::uint64_t pattern_sum = 0;
  std::array<CostSum, 2> if_widened{};
  std::array<std::uint64_t, 2> aligned_requests{};

  Request worst;
  Cost worst_cost;
  const Object* worst_object = nullptr;
  ServiceCache cache;
};

using AccessTallies = Tallies<AccessTally>;

/// ptxas turns neighbouring 4- and 8-byte shared accesses into one of 8 or 16 bytes, where it knows
/// them to be aligned. This gives those that were always aligned the joined access's wavefronts.
void join_shared_accesses(AccessTallies& tallies);

/// Adds the tallies to the record as named counts, with the most wasteful requests as samples.
void write_accesses(AccessTallies& tallies, LaunchRecord& record);

}  // namespace pmpp::simulator
