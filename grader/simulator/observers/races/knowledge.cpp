#include "grader/simulator/observers/races/knowledge.hpp"

#include <algorithm>
#include <utility>

namespace pmpp::simulator::races {

Clock Knowledge::of(unsigned warp, LaneMask lanes) const {
  const Warp& state = warps_[warp];
  Clock clock = common_;
  clock.join(state.common);
  const Clock* previous = &state.common;
  for (const unsigned lane : EachLane{lanes & state.with_own}) {
    const Clock& own = (*state.own)[lane];
    if (!own.is_copy_of(*previous)) clock.join(own);
    previous = &own;
  }
  return clock;
}

Time Knowledge::at(unsigned warp, unsigned lane, Clock::Key key, unsigned key_lane) const {
  const Warp& state = warps_[warp];
  const Time own = has_lane(state.with_own, lane) ? (*state.own)[lane].at(key, key_lane) : 0;
  return std::max({own, state.common.at(key, key_lane), common_.at(key, key_lane)});
}

bool Knowledge::is_empty(unsigned warp, LaneMask lanes) const {
  const Warp& state = warps_[warp];
  return common_.is_empty() && state.common.is_empty() && (state.with_own & lanes) == 0;
}

void Knowledge::learn(unsigned warp, LaneMask lanes, const Clock& clock) {
  if (clock.is_empty()) return;
  Warp& state = warps_[warp];
  if (lanes == all_lanes) {
    state.common.join(clock);
    return;
  }
  if (!state.own) state.own = std::make_unique<PerLane<Clock>>();
  state.with_own |= lanes;
  // Neighbours mostly know the same, and then one join serves them all.
  Clock before;
  Clock after = clock;
  for (const unsigned lane : EachLane{lanes}) {
    Clock& own = (*state.own)[lane];
    if (!own.is_copy_of(before)) {
      before = own;
      after = own;
      after.join(clock);
    }
    own = after;
  }
}

void Knowledge::share_in_warp(unsigned warp) {
  Warp& state = warps_[warp];
  if (state.with_own == 0) return;
  state.common = of(warp, all_lanes);
  for (const unsigned lane : EachLane{std::exchange(state.with_own, 0)}) (*state.own)[lane] = {};
}

void Knowledge::share_in_block() {
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    share_in_warp(warp);
    common_.join(std::exchange(warps_[warp].common, {}));
  }
}

}  // namespace pmpp::simulator::races
