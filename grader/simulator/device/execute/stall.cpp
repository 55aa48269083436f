#include "grader/simulator/device/execute/stall.hpp"

#include <algorithm>
#include <span>
#include <string_view>

#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

template <class T>
std::uint64_t hash_bytes(const std::vector<T>& values) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  return std::rotl((hash ^ value) * 0x9e3779b97f4a7c15, 29);
}

std::uint64_t hash_lanes(const Instruction* at, const Frame* frame, LaneMask lanes) {
  std::uint64_t hash = mix(at->id, lanes);
  for (; frame != nullptr; frame = frame->caller) {
    hash = mix(mix(mix(hash, frame->call_path), hash_bytes(frame->registers)),
               hash_bytes(frame->local));
  }
  return hash;
}

// A loop yields at its first instruction, which may still carry the line of whatever came before
// it. The jump back is the loop's own.
const Instruction* end_of_loop(const Frame& frame, const Instruction* at) {
  for (const Instruction& jump : frame.routine->code) {
    if (&jump >= at && jump.flow == Flow::branch && &jump + jump.options_as<Branch>().target == at)
      return &jump;
  }
  return at;
}

struct Waiter {
  Warp* warp = nullptr;
  const Path* path = nullptr;

  [[nodiscard]] Site site() const {
    warp->enter(*path->frame, path->lanes);
    const bool waits =
        path->state == Path::State::at_barrier || path->state == Path::State::at_collective;
    return warp->site(waits ? *path->next : *end_of_loop(*path->frame, path->next));
  }
};

std::vector<Waiter> paths_of(Block& block) {
  std::vector<Waiter> waiters;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) waiters.push_back({&warp, &path});
  }
  return waiters;
}

/// A finding at the first path in `state`, with the lines at which others of its block wait.
Finding blame(Block& block, Path::State state) {
  const std::vector<Waiter> waiters = paths_of(block);
  auto blamed = std::ranges::find(waiters, state, [](const Waiter& w) { return w.path->state; });
  if (blamed == waiters.end()) blamed = waiters.begin();
  Finding finding = finding_at(blamed->warp->grid->launch, blamed->site());
  std::vector<const Line*> shown{blamed->site().line};
  for (const Waiter& waiter : waiters) {
    const Line* line = waiter.site().line;
    if (waiter.path->state == Path::State::ready) continue;
    if (shown.size() > 3 || std::ranges::count(shown, line) > 0) continue;
    shown.push_back(line);
    finding.related.push_back({line->where, "Other threads of the block wait here."});
  }
  return finding;
}

}  // namespace

std::uint64_t hash_state(const Block& block) {
  std::uint64_t hash = mix(block.id.number, hash_bytes(block.shared));
  for (const Warp& warp : block.warps) {
    std::uint64_t unordered = 0;
    for (const Path& path : warp.paths) {
      unordered += mix(hash_lanes(path.next, path.frame, path.lanes), static_cast<int>(path.state));
    }
    for (const Join& join : warp.joins) {
      if (join.arrived != 0) unordered += hash_lanes(join.at, join.frame, join.arrived);
    }
    hash = mix(hash, unordered);
  }
  return hash;
}

Stop deadlock_in(Block& block) {
  const bool in_collective = std::ranges::any_of(paths_of(block), [](const Waiter& waiter) {
    return waiter.path->state == Path::State::at_collective;
  });
  Finding finding = blame(block, Path::State::at_collective);
  finding.kind = "barrier";
  finding.cause = in_collective ? "sync-mask-deadlock" : "deadlock";
  finding.message =
      in_collective ? "Deadlock: this warp operation waits for every lane in its mask, but some "
                      "of those lanes are waiting somewhere else."
                    : "Deadlock: this barrier waits for threads that will never reach it.";
  finding.advice = in_collective ? "Which lanes reach this line, and which does the mask name?"
                                 : "Do all the threads that this barrier counts reach it?";
  return {Outcome::deadlock, std::move(finding)};
}

Stop livelock_in(Block& block) {
  Finding finding = blame(block, Path::State::ready);
  finding.kind = "timeout";
  finding.cause = "deadlock";
  finding.message =
      "Deadlock: this loop never ends. Every running thread repeats the same steps or waits, and "
      "nothing changes.";
  finding.advice =
      "What should end the loop? If it is another thread's store, that thread must be running, and "
      "the load must be volatile or atomic. Not all the blocks of a grid run at once.";
  return {Outcome::deadlock, std::move(finding)};
}

Stop out_of_instructions(const Warp& warp, const Instruction& instruction) {
  Finding finding = finding_about(
      warp, *end_of_loop(*warp.frame, &instruction), "timeout", "instruction-limit",
      "The kernel was still running here at the simulator's limit of " +
          format_count(warp.grid->device.settings.instruction_limit) + " warp instructions.");
  finding.advice = "Does every loop end, for every thread?";
  return {Outcome::instruction_limit, std::move(finding)};
}

}  // namespace pmpp::simulator
