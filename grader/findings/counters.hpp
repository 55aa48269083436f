#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "grader/findings/launch_record.hpp"

namespace pmpp {

/// Where a count is kept. Each level is kept at the wider ones too.
enum class CounterLevel : std::uint8_t {
  model,     // per launch, and only for estimates: it may depend on the order of blocks
  launch,    // per launch
  line,      // per source line
  argument,  // per argument of `solve`
};

struct Counter {
  std::string_view name;
  CounterLevel level;
};

/// Everything that the simulator counts. docs/counts.md explains each.
inline constexpr Counter all_counters[] = {
    {"launches", CounterLevel::launch},
    {"blocks", CounterLevel::launch},
    {"warps", CounterLevel::launch},
    {"threads", CounterLevel::launch},
    {"multiprocessors", CounterLevel::launch},
    {"static_shared_bytes", CounterLevel::launch},
    {"dynamic_shared_bytes", CounterLevel::launch},
    {"streams", CounterLevel::launch},
    {"launches_beside_copies", CounterLevel::launch},

    {"warp_instructions", CounterLevel::line},
    {"thread_instructions", CounterLevel::line},
    {"longest_warp_instructions", CounterLevel::launch},
    {"branches", CounterLevel::line},
    {"divergent_branches", CounterLevel::line},

    {"flops", CounterLevel::line},
    {"half_flops", CounterLevel::line},
    {"double_flops", CounterLevel::line},
    {"tensor_flops", CounterLevel::line},
    {"additions", CounterLevel::line},
    {"addition_instructions", CounterLevel::line},
    {"special_functions", CounterLevel::line},

    {"barriers", CounterLevel::line},
    {"warp_syncs", CounterLevel::line},
    {"shuffles", CounterLevel::line},
    {"votes", CounterLevel::line},
    {"fences", CounterLevel::line},

    {"global_words_read", CounterLevel::argument},
    {"global_words_written", CounterLevel::argument},
    {"global_loads", CounterLevel::argument},
    {"global_load_requests", CounterLevel::argument},
    {"global_load_bytes", CounterLevel::argument},
    {"global_load_sectors", CounterLevel::argument},
    {"global_load_ideal_sectors", CounterLevel::argument},
    {"global_stores", CounterLevel::argument},
    {"global_store_requests", CounterLevel::argument},
    {"global_store_bytes", CounterLevel::argument},
    {"global_store_sectors", CounterLevel::argument},
    {"global_store_ideal_sectors", CounterLevel::argument},
    {"global_atomics", CounterLevel::argument},
    {"global_atomic_requests", CounterLevel::argument},
    {"global_atomic_sectors", CounterLevel::argument},
    {"global_atomic_conflicts", CounterLevel::argument},
    {"busiest_address_atomics", CounterLevel::launch},
    {"texture_fetches", CounterLevel::line},
    {"async_copy_bytes", CounterLevel::argument},

    {"shared_loads", CounterLevel::line},
    {"shared_load_requests", CounterLevel::line},
    {"shared_load_bytes", CounterLevel::line},
    {"shared_load_wavefronts", CounterLevel::line},
    {"shared_load_conflicts", CounterLevel::line},
    {"shared_stores", CounterLevel::line},
    {"shared_store_requests", CounterLevel::line},
    {"shared_store_bytes", CounterLevel::line},
    {"shared_store_wavefronts", CounterLevel::line},
    {"shared_store_conflicts", CounterLevel::line},
    {"shared_atomics", CounterLevel::line},
    {"shared_atomic_requests", CounterLevel::line},
    {"shared_atomic_wavefronts", CounterLevel::line},
    {"shared_atomic_conflicts", CounterLevel::line},

    {"constant_loads", CounterLevel::line},
    {"constant_load_requests", CounterLevel::line},
    {"constant_load_replays", CounterLevel::line},
    {"local_loads", CounterLevel::line},
    {"local_stores", CounterLevel::line},

    {"issue_slots", CounterLevel::model},
    {"cache_lines", CounterLevel::model},
    {"load_waits", CounterLevel::model},
    {"block_load_sectors", CounterLevel::model},
    {"distinct_load_sectors", CounterLevel::model},
    {"distinct_store_sectors", CounterLevel::model},
    {"atomic_turns", CounterLevel::model},
};

/// Null if there is no such counter.
constexpr const Counter* find_counter(std::string_view name) {
  for (const Counter& counter : all_counters) {
    if (counter.name == name) return &counter;
  }
  return nullptr;
}

/// A counter named in C++. A misspelt name does not compile.
struct CounterName {
  consteval CounterName(const char* name) : counter(*find_counter(name)) {}
  const Counter& counter;
};

/// 0 for a count that is absent, as the zeros of lines and arguments are.
inline std::uint64_t count_of(const Counts& counts, std::string_view name) {
  const auto found = counts.find(std::string(name));
  return found == counts.end() ? 0 : found->second;
}

}  // namespace pmpp
