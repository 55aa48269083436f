#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "grader/simulator/control.hpp"
#include "grader/worker/child/pool.hpp"
#include "grader/worker/child/trace.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::worker {

/// What the worker shares with the CUDA functions that it defines in the runtime's place.
struct Watch {
  Activity* activity = nullptr;
  std::atomic<bool> inside_solve = false;
  bool skip_launches = false;
  std::vector<std::span<const std::byte>> outputs;
  std::optional<Trace> trace;  // during a traced call on a GPU
  const simulator::Control* simulator = nullptr;

  std::mutex allocation_mutex;
  std::optional<Pool> pool;  // none on the simulator, which guards allocations itself
  std::map<const void*, std::uint64_t> allocations;  // not yet freed
  std::uint64_t allocated_bytes = 0;
  std::uint64_t allowance_bytes = std::uint64_t{1} << 30;
};

Watch& watch();

inline void add(std::uint64_t& counter, std::uint64_t amount) {
  std::atomic_ref(counter).fetch_add(amount);
}

/// Marks a wait for the GPU or the simulator, which has another time limit than host code.
class InsideRuntime {
 public:
  InsideRuntime() { add(watch().activity->inside_runtime, 1); }
  InsideRuntime(const InsideRuntime&) = delete;
  InsideRuntime& operator=(const InsideRuntime&) = delete;
  ~InsideRuntime() { add(watch().activity->inside_runtime, -1); }
};

}  // namespace pmpp::worker
