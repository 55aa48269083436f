// The inner loop: one path of one warp at a time.
#include <algorithm>

#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/stall.hpp"
#include "grader/simulator/device/execute/undefined.hpp"

namespace pmpp::simulator {
namespace {

constexpr unsigned loops_per_turn = 4096;
constexpr unsigned polls_of_a_spin = 8;
constexpr unsigned wakings_per_turn = 64;
/// Lanes at a join wait this many whole turns for a loop that does not look like a spin.
constexpr unsigned patience = 16;

void announce(Warp& warp, const Instruction& instruction, LaneMask converged) {
  const std::vector<Observer*>& observers = warp.grid->device.instruction_observers;
  if (!observers.empty() && !instruction.is_implied) {
    const Site site = warp.site(instruction);
    for (Observer* observer : observers) observer->instruction(site, converged);
  }
  if (!warp.tracks_undefined) return;
  if (instruction.guarded) {
    Undefined guard = warp.frame->undefined[instruction.guard / sizeof(Slot)];
    guard.lanes &= converged;
    if (guard.lanes != 0) {
      if (guard.origin == never_written) {
        guard.origin =
            origin_of_register(warp, instruction, first_lane(guard.lanes), instruction.guard);
      }
      report_undefined(warp, instruction, guard, UndefinedUse::Kind::branch);
    }
  }
  if (instruction.flow == Flow::none && instruction.propagation != Propagation::own) {
    propagate_undefined(warp, instruction);
  }
}

void announce_branch(Warp& warp, const Instruction& instruction, LaneMask converged) {
  Site site = warp.site(instruction);
  site.lanes = converged;
  warp.grid->raise(&Observer::branch, site, warp.active);
}

/// Splits a path at its branch, which the warp's active lanes take.
void diverge(Warp& warp, Path path) {
  const auto branch = path.next->options_as<Branch>();
  if (branch.reconvergence != Branch::never) {
    path.join = warp.open_join(path, path.next + branch.reconvergence);
  }
  const LaneMask taken = warp.active;
  const Path jumping{path.next + branch.target, path.frame, path.join, taken,
                     branch.target > 0 ? Path::State::ready : Path::State::looping};
  warp.resume(jumping);
  warp.resume({path.next + 1, path.frame, path.join, path.lanes & ~taken});
}

/// Hands a path over to its instruction, which is not a plain branch. Lanes that fail its guard
/// wait behind it.
void hand_over(Warp& warp, Path path) {
  const Instruction& instruction = *path.next;
  if (warp.active != path.lanes) {
    if (instruction.flow != Flow::indexed_branch) path.join = warp.open_join(path, path.next + 1);
    warp.resume({path.next + 1, path.frame, path.join, path.lanes & ~warp.active});
    path.lanes = warp.active;
  }
  switch (instruction.flow) {
    case Flow::indexed_branch:
      return run_indexed_branch(warp, path);
    case Flow::call:
      return run_call(warp, path);
    case Flow::leave:
      return run_return(warp, path);
    case Flow::barrier:
      return run_barrier(warp, path);
    case Flow::collective:
      if (!run_collective(warp, path)) return;
      ++path.next;
      return warp.resume(path);
    default:
      return run_exit(warp, path);
  }
}

bool must_yield(const Warp& warp, unsigned& loops_left) {
  if (loops_left > 0) --loops_left;
  return loops_left == 0 || warp.polls >= polls_of_a_spin;
}

/// Runs a path until it splits, waits, yields, calls or reaches its join.
template <bool is_observed>
void run_path(Warp& warp, Path path, unsigned& loops_left) {
  warp.enter(*path.frame, path.lanes);
  const bool has_join = path.join != no_join && warp.joins[path.join].frame == path.frame;
  const Instruction* const join = has_join ? warp.joins[path.join].at : nullptr;
  const std::byte* const registers = warp.banks[Operand::registers];
  const LaneMask lanes = path.lanes;
  std::uint64_t& executed = warp.grid->instructions;
  const Instruction* next = path.next;
  while (next != join) {
    const Instruction& instruction = *next++;
    ++executed;
    LaneMask active = lanes;
    if (instruction.guarded) {
      const LaneMask guard = *reinterpret_cast<const LaneMask*>(registers + instruction.guard);
      active &= instruction.guard_negated ? ~guard : guard;
    }
    warp.active = active;
    if constexpr (is_observed) {
      announce(warp, instruction, lanes);
      if (instruction.flow == Flow::branch) announce_branch(warp, instruction, lanes);
    }
    if (active == 0) continue;
    if (instruction.flow == Flow::none) [[likely]] {
      instruction.handler(instruction, warp);
      continue;
    }
    path.next = &instruction;
    if (instruction.flow != Flow::branch) return hand_over(warp, path);
    if (active != lanes) return diverge(warp, path);
    const std::int32_t distance = instruction.options_as<Branch>().target;
    next = &instruction + distance;
    if (distance <= 0 && must_yield(warp, loops_left)) {
      path.state = Path::State::yielded;
      break;
    }
  }
  path.next = next;
  warp.resume(path);
}

/// Takes the newest path that can run out of the warp's list.
bool take_ready_path(Warp& warp, Path& path) {
  for (auto place = warp.paths.end(); place != warp.paths.begin();) {
    --place;
    if (place->state != Path::State::ready && place->state != Path::State::looping) continue;
    path = *place;
    warp.paths.erase(place);
    return true;
  }
  return false;
}

bool wake_yielded_paths(Warp& warp) {
  bool any = false;
  for (Path& path : warp.paths) {
    if (path.state != Path::State::yielded) continue;
    path.state = Path::State::ready;
    any = true;
  }
  return any;
}

}  // namespace

bool run_warp(Warp& warp) {
  Grid& grid = *warp.grid;
  const bool is_observed = grid.is_observed();
  warp.is_watched = is_observed || grid.is_probing;
  const unsigned loops = grid.is_probing ? 1 : loops_per_turn;
  unsigned loops_left = loops;
  std::uint64_t progress_at_spin = UINT64_MAX;
  unsigned wakings_left = wakings_per_turn;
  for (Path path;;) {
    if (take_ready_path(warp, path)) {
      if (grid.instructions > grid.instruction_limit) {
        warp.enter(*path.frame, path.lanes);
        warp.park(path);
        throw out_of_instructions(warp, *path.next);
      }
      if (path.state == Path::State::looping && must_yield(warp, loops_left)) {
        path.state = Path::State::yielded;
        warp.park(path);
      } else {
        path.state = Path::State::ready;
        is_observed ? run_path<true>(warp, path, loops_left)
                    : run_path<false>(warp, path, loops_left);
      }
      if (loops_left != 0 && warp.polls < polls_of_a_spin) continue;
      if (std::ranges::count(warp.paths, Path::State::yielded, &Path::state) == 0) continue;
      // The lanes that wait at a join may be the ones that a spinning lane is waiting for.
      const bool is_spinning = warp.polls >= polls_of_a_spin;
      if (!grid.is_probing && (is_spinning || ++warp.long_turns % patience == 0)) {
        warp.release_a_join();
        if (is_spinning) progress_at_spin = grid.progress;
      }
      warp.polls = 0;
      loops_left = loops;
    } else if (wake_yielded_paths(warp)) {
      // If this warp's other lanes have stored since, the spinning ones look again at once.
      if (grid.progress <= progress_at_spin || --wakings_left == 0) return true;
      progress_at_spin = UINT64_MAX;
    } else if (warp.joins.empty() || !warp.release_a_join()) {
      return false;
    }
  }
}

}  // namespace pmpp::simulator
