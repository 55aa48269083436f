#pragma once

#include <memory>
#include <vector>

#include "grader/simulator/observers/races/clock.hpp"

namespace pmpp::simulator::races {

/// A clock for each thread of a block. What a whole warp or block knows is kept only once.
class Knowledge {
 public:
  Knowledge() = default;
  explicit Knowledge(unsigned warps) : warps_(warps) {}

  /// All that any of the lanes knows.
  [[nodiscard]] Clock of(unsigned warp, LaneMask lanes) const;
  [[nodiscard]] Time at(unsigned warp, unsigned lane, Clock::Key key, unsigned key_lane) const;
  [[nodiscard]] bool is_empty(unsigned warp, LaneMask lanes) const;

  void learn(unsigned warp, LaneMask lanes, const Clock& clock);
  /// Each lane of the warp learns what the others know.
  void share_in_warp(unsigned warp);
  void share_in_block();

 private:
  struct Warp {
    Clock common;
    LaneMask with_own = 0;
    std::unique_ptr<PerLane<Clock>> own;
  };

  Clock common_;
  std::vector<Warp> warps_;
};

}  // namespace pmpp::simulator::races
