#pragma once

#include <cstdint>
#include <limits>

#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/observers/races/clock.hpp"

namespace pmpp::simulator::races {

/// A thread of a launch. Blocks 2^22 apart share numbers, which can hide a race but not invent one.
struct ThreadId {
  static constexpr unsigned block_shift = 10;
  std::uint32_t bits = 0;

  [[nodiscard]] std::uint32_t block() const { return bits >> block_shift; }
  [[nodiscard]] std::uint32_t in_block() const { return bits % (1U << block_shift); }
  [[nodiscard]] std::uint32_t warp() const { return in_block() / warp_size; }
  [[nodiscard]] std::uint32_t lane() const { return bits % warp_size; }
  bool operator==(const ThreadId&) const = default;
};

inline ThreadId thread_at(const Site& site, unsigned lane) {
  const auto block = static_cast<std::uint32_t>(site.block->number);
  return {(block << ThreadId::block_shift) + site.warp * warp_size + lane};
}

/// The smallest group that holds two threads.
enum class Distance : std::uint8_t { thread, warp, block, grid };

inline Distance distance(ThreadId a, ThreadId b) {
  const std::uint32_t difference = a.bits ^ b.bits;
  return static_cast<Distance>(static_cast<int>(difference != 0) + (difference >= warp_size) +
                               (difference >> ThreadId::block_shift != 0));
}

enum class Strength : std::uint8_t {
  plain,
  signal,  // a plain store that the program uses like an atomic one: a clamp, an unlock, a flag
  volatile_,
  atomic,
};

/// The time of an asynchronous copy that has not been waited for.
inline constexpr Time in_flight = std::numeric_limits<Time>::max();

/// What shadow memory keeps of one thread's access.
struct Access {
  Time time = 0;  // 0: none
  ThreadId thread;
  std::uint32_t origin : 21 = 0;  // the instruction: see Habits::origin
  AccessKind kind : 2 = AccessKind::load;
  Strength strength : 2 = Strength::plain;
  bool is_block_scoped : 1 = false;
  bool is_spread : 1 = false;      // a store whose lanes went to different places
  bool follows_fence : 1 = false;  // kept for volatile stores only
  bool is_refill : 1 = false;      // a store that replaces values which have been in use
  bool follows_store : 1 = false;  // the warp has written this object since the last barrier
  bool is_rewrite : 1 = false;     // a store to the element that the thread has just loaded
  bool is_duplicated : 1 = false;  // other threads have stored the same value

  [[nodiscard]] bool is_strong() const { return strength >= Strength::volatile_; }
};

}  // namespace pmpp::simulator::races
