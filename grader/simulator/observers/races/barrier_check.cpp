#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "grader/simulator/observers/races/checks.hpp"
#include "grader/simulator/observers/races/code_shape.hpp"
#include "grader/simulator/observers/races/mistakes.hpp"

namespace pmpp::simulator {
namespace races {
namespace {

constexpr std::string_view all_or_none =
    "All the threads of a block must reach the same __syncthreads(), or the block can hang or go "
    "on too early. Does the condition around it, or the number of turns of its loop, depend on the "
    "thread? A thread with no work of its own must still take part.";

bool is_syncthreads(const BarrierArrival& arrival) {
  return arrival.is_aligned && arrival.waits && arrival.expected_threads == 0;
}

class BarrierCheck : public Observer {
 public:
  explicit BarrierCheck(Device& device) : device_(device) {}

  [[nodiscard]] Needs needs() const override { return {.undefined_values = true}; }

  void launch_begin(const LaunchEvent& event) override {
    launch_ = &event.launch;
    is_rehearsal_ = event.is_rehearsal;
    was_rehearsed_ &= !is_rehearsal_;
  }
  void launch_end(const LaunchEvent& event, Outcome outcome) override {
    was_rehearsed_ = event.is_rehearsal && outcome == Outcome::finished;
  }

  void block_begin(const BlockId& block) override {
    if (block.slot >= phases_.size()) phases_.resize(block.slot + 1);
    phases_[block.slot] = {};
  }

  // Only -G code keeps `return` apart from skipping ahead to code that the others run later.
  void branch(const Site& site, LaneMask /*taken*/) override {
    if (!is_rehearsal_ || !site.instruction->guarded || !site.line->is_students) return;
    const auto [entry, is_new] = guards_.try_emplace(site.instruction);
    Guard& guard = entry->second;
    if (is_new) guard = {site.line, barriers_guarded_by(*site.function, *site.instruction)};
    if (guard.barriers.empty()) return;
    Passes& passes = phases_[site.block->slot].passes[site.instruction->id];
    passes.guard = &guard;
    passes.counts.resize(std::max<std::size_t>(passes.counts.size(), (site.warp + 1) * warp_size));
    for (const unsigned lane : EachLane{site.lanes}) ++passes.counts[site.warp * warp_size + lane];
  }

  void threads_exit(const Site& site) override {
    if (!is_rehearsal_) return;
    for (const unsigned lane : EachLane{site.lanes}) {
      phases_[site.block->slot].exited.push_back(site.warp * warp_size + lane);
    }
  }

  void barrier_release(const BarrierRelease& release) override {
    if (!was_rehearsed_ && std::ranges::all_of(release.arrivals, is_syncthreads)) {
      check_same_barrier(release.arrivals);
      check_nobody_skipped(release.arrivals.front().site);
    }
    phases_[release.block->slot] = {};
  }

  void warp_sync(const WarpSync& sync) override {
    if (sync.outside_mask == 0) return;
    Site site = sync.site;
    site.lanes = sync.outside_mask;
    Finding finding = finding_at(*launch_, site);
    finding.cause = "lane-not-in-mask";
    finding.message = fmt::format(
        "{} is lane {} of its warp, but makes this call with the mask {:#010x}, which leaves that "
        "lane out.",
        capitalised(who(site)), first_lane(site.lanes), sync.mask);
    finding.advice =
        "The mask of a `_sync` call has one bit for each lane that takes part, and a caller that "
        "is not in it gets an undefined result. Which lanes reach this line?";
    report(std::move(finding));
  }

  void undefined_use(const UndefinedUse& use) override {
    const Origin& origin = device_.origin(use.origin);
    if (!origin.is_absent_lane) return;
    // In a reduction the upper lanes go on comparing values that never reach the result in lane 0.
    if (use.kind == UndefinedUse::Kind::branch && !has_lane(use.site.lanes, 0)) return;
    Finding finding;
    finding.cause = "shuffle-from-absent-lane";
    finding.where = origin.line->where;
    finding.kernel = origin.kernel->name;
    finding.block = origin.block;
    finding.thread = origin.thread;
    finding.message = fmt::format(
        "{} shuffles a value from a lane that takes no part in the call, and the result is used.",
        capitalised(describe_thread(*launch_, origin.block, origin.thread)));
    finding.advice =
        "A lane that has exited, taken another branch or been left out of the mask gives an "
        "undefined value, not zero. What should the lanes with no data of their own contribute?";
    if (use.site.line != origin.line) {
      finding.related.push_back({use.site.line->where, "the value is used here"});
    }
    report(std::move(finding));
  }

 private:
  /// A conditional branch, and the barriers that it decides on.
  struct Guard {
    const Line* line = nullptr;
    std::vector<const ptx::Statement*> barriers;
  };
  struct Passes {
    const Guard* guard = nullptr;
    std::vector<unsigned> counts;  // by thread

    [[nodiscard]] unsigned of(unsigned thread) const {
      return thread < counts.size() ? counts[thread] : 0;
    }
  };
  /// What a block has done since its last barrier.
  struct Phase {
    std::map<std::uint32_t, Passes> passes;  // by instruction
    std::vector<unsigned> exited;
  };

  [[nodiscard]] std::string who(const BlockId& block, unsigned thread) const {
    return describe_thread(*launch_, block.index, thread_index(launch_->block, thread));
  }
  [[nodiscard]] std::string who(const Site& site) const {
    return who(*site.block, site.warp * warp_size + first_lane(site.lanes));
  }

  // The optimiser may copy a barrier, so there only different source lines are different barriers.
  void check_same_barrier(std::span<const BarrierArrival> arrivals) {
    const BarrierArrival& first = *std::ranges::min_element(
        arrivals, {}, [](const BarrierArrival& arrival) { return arrival.site.line->where.line; });
    const auto other = std::ranges::find_if(arrivals, [&](const BarrierArrival& arrival) {
      if (is_rehearsal_) {
        return arrival.site.instruction != first.site.instruction ||
               arrival.call_path != first.call_path;
      }
      return arrival.site.line != first.site.line && arrival.site.line->is_students &&
             first.site.line->is_students && first.site.line->where.line != 0;
    });
    if (other == arrivals.end()) return;

    Finding finding = finding_at(*launch_, first.site);
    finding.cause = "divergent-barrier";
    finding.message =
        fmt::format("{} waits at this barrier while {} waits at {}.", capitalised(who(first.site)),
                    who(other->site),
                    other->site.line == first.site.line
                        ? "the same one, reached through another branch"
                        : fmt::format("a different one, on line {}", other->site.line->where.line));
    finding.advice = all_or_none;
    finding.related.push_back({other->site.line->where, who(other->site) + " waits here"});
    report(std::move(finding));
  }

  // A thread that passed the barrier's guard as often as the waiting ones did, and has exited
  // since, cannot have returned early: it went round the barrier.
  void check_nobody_skipped(const Site& waiting) {
    const Phase& phase = phases_[waiting.block->slot];
    for (auto entry = phase.passes.rbegin(); entry != phase.passes.rend(); ++entry) {
      const Passes& passes = entry->second;
      const unsigned count = passes.of(waiting.warp * warp_size + first_lane(waiting.lanes));
      const auto skipper = std::ranges::find_if(
          phase.exited, [&](unsigned thread) { return passes.of(thread) >= count; });
      if (count == 0 || skipper == phase.exited.end() ||
          std::ranges::count(passes.guard->barriers, waiting.instruction->statement) == 0) {
        continue;
      }
      const std::string absentee = who(*waiting.block, *skipper);
      Finding finding = finding_at(*launch_, waiting);
      finding.cause = "divergent-barrier";
      finding.message = fmt::format("{} waits at this barrier, but {} skips it and carries on.",
                                    capitalised(who(waiting)), absentee);
      finding.advice = all_or_none;
      finding.related.push_back({passes.guard->line->where, absentee + " goes another way here"});
      report(std::move(finding));
      return;
    }
  }

  // Once threads are out of step, every later barrier of the kernel is too.
  void report(Finding finding) {
    if (!reported_kernels_.insert(finding.kernel).second) return;
    finding.kind = "barrier";
    device_.report().findings.push_back(std::move(finding));
  }

  Device& device_;
  const Launch* launch_ = nullptr;
  bool is_rehearsal_ = false;
  bool was_rehearsed_ = false;
  std::unordered_map<const Instruction*, Guard> guards_;
  std::vector<Phase> phases_;  // by slot
  std::set<std::string> reported_kernels_;
};

}  // namespace
}  // namespace races

std::unique_ptr<Observer> make_barrier_check(Device& device) {
  return std::make_unique<races::BarrierCheck>(device);
}

}  // namespace pmpp::simulator
