#pragma once

#include <algorithm>
#include <future>
#include <vector>

#include "grader/support/host.hpp"

// Threads that share the work on a large array. None outlives its job, since a thread that stays
// would be taken for the student's.
namespace pmpp::worker {

inline constexpr int most_threads = 8;
inline constexpr std::size_t least_share_bytes = 2 << 20;

inline int threads_for(std::size_t bytes) {
  return bytes < most_threads * least_share_bytes ? 1 : std::min(most_threads, usable_cores());
}

/// Calls `work(thread, begin, end)` for that many equal shares of the bytes.
template <class Work>
void share_out(std::size_t bytes, int threads, Work work) {
  const auto start_of = [&](int thread) {
    return thread == threads ? bytes : bytes / threads / 4096 * 4096 * thread;
  };
  std::vector<std::future<void>> others;
  others.reserve(threads);
  for (int i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async, work, i, start_of(i), start_of(i + 1)));
  }
  work(0, start_of(0), start_of(1));
  for (std::future<void>& other : others) other.get();
}

}  // namespace pmpp::worker
