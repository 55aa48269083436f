#include "grader/simulator/device/execute/warp.hpp"

#include <algorithm>

#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {

Site Warp::site(const Instruction& instruction) const {
  const bool is_best = instruction.line->is_students || frame->students_line == nullptr;
  return {&instruction,
          is_best ? instruction.line : frame->students_line,
          frame->routine->source,
          &block->id,
          number,
          active};
}

void Warp::resume(Path path) {
  while (path.join != no_join) {
    Join& join = joins[path.join];
    if (join.at != path.next || join.frame != path.frame) break;
    join.arrived |= path.lanes;
    if (join.arrived != join.expected) return;
    path.lanes = join.expected;
    path.join = join.parent;
    join = {};
  }
  park(path);
}

void Warp::park(const Path& path) {
  for (Path& other : paths) {
    if (other.next == path.next && other.frame == path.frame && other.join == path.join &&
        other.state == path.state && other.barrier == path.barrier) {
      other.lanes |= path.lanes;
      return;
    }
  }
  paths.push_back(path);
}

std::int32_t Warp::open_join(const Path& path, const Instruction* at) {
  if (path.join != no_join && joins[path.join].at == at && joins[path.join].frame == path.frame) {
    return path.join;
  }
  // Joins are mostly closed in the opposite order, so the last entries are the likeliest free.
  while (!joins.empty() && joins.back().expected == 0) joins.pop_back();
  auto place = joins.end();
  if (joins.size() > 2 * (warp_size + path.frame->depth)) {
    place = std::ranges::find(joins, 0U, &Join::expected);
  }
  if (place == joins.end()) place = joins.emplace(place);
  *place = {at, path.frame, path.join, path.lanes};
  return static_cast<std::int32_t>(place - joins.begin());
}

void Warp::release(std::int32_t index) {
  Join& join = joins[index];
  const Path path{join.at, join.frame, join.parent, join.arrived};
  join.expected &= ~join.arrived;
  join.arrived = 0;
  resume(path);
}

void Warp::abandon_joins(const Path& path, std::int32_t outer) {
  for (std::int32_t index = path.join; index != outer;) {
    Join& join = joins[index];
    const std::int32_t parent = join.parent;
    join.expected &= ~path.lanes;
    if (join.arrived != 0 && join.arrived == join.expected) release(index);
    index = parent;
  }
}

bool Warp::release_a_join() {
  const Join* innermost = nullptr;
  for (const Join& join : joins) {
    if (join.arrived == 0) continue;
    if (innermost == nullptr || std::popcount(join.expected) < std::popcount(innermost->expected)) {
      innermost = &join;
    }
  }
  if (innermost != nullptr) release(static_cast<std::int32_t>(innermost - joins.data()));
  return innermost != nullptr;
}

}  // namespace pmpp::simulator
