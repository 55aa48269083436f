// Gathers the accesses that the executor dropped, and makes one finding of each bug.
#include <algorithm>
#include <set>

#include "grader/simulator/observers/memory/bad_access.hpp"
#include "grader/simulator/observers/memory/checks.hpp"

namespace pmpp::simulator {
namespace {

class BoundsCheck final : public MemoryCheck {
 public:
  using MemoryCheck::MemoryCheck;

  std::vector<LocalVariable> local_variables(const ptx::Module& module,
                                             const ptx::Function& function) override {
    return names_.local_variables(module, function);
  }

  void launch_begin(const LaunchEvent& event) override {
    MemoryCheck::launch_begin(event);
    rehearsal_failed_ &= !is_rehearsal_;
    undefined_address_ = nullptr;
  }

  void undefined_use(const UndefinedUse& use) override {
    if (use.kind == UndefinedUse::Kind::address) undefined_address_ = use.site.instruction;
  }

  /// The optimiser may hoist a load from on-chip memory, which cannot fault, and a library
  /// may read ahead there. The -G run, which hoists nothing, judges the student's own loads.
  bool excuses(const InvalidAccess& access) override {
    if (access.kind != AccessKind::load || access.problem != AccessProblem::out_of_bounds ||
        access.object->space == Space::global || is_rehearsal_) {
      return false;
    }
    return was_rehearsed_ || !access.site.line->is_students;
  }

  bool invalid_access(const InvalidAccess& access) override {
    if (!rehearsal_failed_) record(access);
    return true;
  }

  void launch_end(const LaunchEvent& event, Outcome outcome) override {
    MemoryCheck::launch_end(event, outcome);
    rehearsal_failed_ = is_rehearsal_ && !accesses_.empty();
    pool_dynamic_shared();
    std::multimap<std::uint64_t, const BadAccess*> by_block;
    for (const BadAccess& access : accesses_) by_block.emplace(access.block_number, &access);
    std::vector<Finding> findings;
    for (const auto& [block, access] : by_block) {
      if (!is_known(*access)) add(explain(*access, launch_, names_), *access, findings);
    }
    for (const BadAccess& access : accesses_) {
      known_lines_.insert(access.line);
      if (access.object != nullptr) known_objects_.insert(access.object);
    }
    for (Finding& finding : findings) device_.report().findings.push_back(std::move(finding));
    accesses_.clear();
    finding_of_object_.clear();
  }

 private:
  BadAccess& entry_for(const InvalidAccess& access) {
    const Line* line = access.site.line;
    for (BadAccess& entry : accesses_) {
      if (entry.line != line || entry.problem != access.problem) continue;
      // A kernel may have a block from malloc for each of its threads.
      if (entry.object == access.object) return entry;
      if (access.object != nullptr && access.object->kind == ObjectKind::heap) return entry;
    }
    return accesses_.emplace_back(BadAccess{line, access.object, access.problem});
  }

  void record(const InvalidAccess& access) {
    BadAccess& entry = entry_for(access);
    const Site& site = access.site;
    const unsigned lane = first_lane(site.lanes);
    const unsigned thread = site.warp * warp_size + lane;
    if (std::pair(site.block->number, thread) <
        std::pair(entry.block_number, entry.thread_number)) {
      entry.place = finding_at(launch_, site);
      entry.object = access.object;
      entry.block_number = site.block->number;
      entry.thread_number = thread;
      entry.kind = access.kind;
      entry.size = access.size;
      entry.address = access.addresses[lane];
      entry.offset = access.object != nullptr ? access.offsets[lane] : 0;
    }
    entry.has_undefined_address |= site.instruction == undefined_address_;
    if (access.object == nullptr) return;

    for (const unsigned each : EachLane{site.lanes}) {
      entry.highest_end = std::max(entry.highest_end, access.offsets[each] + access.size);
    }
    const bool is_last_block = site.block->number + 1 == volume(launch_.grid);
    bool is_at_edge = is_last_block;
    for (unsigned axis = 0; axis < 3; ++axis) {
      is_at_edge |= launch_.grid[axis] > 1 && site.block->index[axis] + 1 == launch_.grid[axis];
    }
    entry.in_inner_block |= !is_at_edge;
    const std::uint64_t last = volume(launch_.block) - 1;
    entry.by_last_thread |=
        is_last_block && site.warp == last / warp_size && has_lane(site.lanes, last % warp_size);
  }

  /// Dynamic shared memory is carved into several arrays, and its size must cover the last of them.
  void pool_dynamic_shared() {
    for (BadAccess& one : accesses_) {
      if (one.object == nullptr || one.object->kind != ObjectKind::dynamic_shared) continue;
      for (const BadAccess& other : accesses_) {
        if (other.object == one.object)
          one.highest_end = std::max(one.highest_end, other.highest_end);
      }
    }
  }

  /// Whether an earlier finding covers it: one of an earlier launch, one about the undefined index
  /// that it used, or one about a copy that overran the same allocation.
  [[nodiscard]] bool is_known(const BadAccess& access) const {
    if (known_lines_.contains(access.line) || known_objects_.contains(access.object)) return true;
    const std::vector<Finding>& findings = device_.report().findings;
    if (access.has_undefined_address && has_error(findings)) return true;
    if (access.object == nullptr || access.object->allocated_at.line == 0) return false;
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      return finding.kind == "out-of-bounds" &&
             std::ranges::any_of(finding.related, [&](const RelatedLine& related) {
               return same_line(related.where, access.object->allocated_at);
             });
    });
  }

  /// Within a launch, accesses are one bug if they share their line, their object or their cause.
  void add(Finding finding, const BadAccess& access, std::vector<Finding>& findings) {
    const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
      return other.cause == finding.cause || same_line(other.where, finding.where);
    });
    const std::size_t index =
        finding_of_object_.try_emplace(access.object, same - findings.begin()).first->second;
    if (index == findings.size()) {
      findings.push_back(std::move(finding));
      return;
    }
    constexpr std::size_t most_related = 5;
    Finding& first = findings[index];
    const auto is_here = [&](const SourceLine& line) { return same_line(line, finding.where); };
    if (is_here(first.where) || first.related.size() >= most_related ||
        std::ranges::any_of(first.related, is_here, &RelatedLine::where)) {
      return;
    }
    first.related.push_back({finding.where, finding.variable.empty()
                                                ? "and here"
                                                : "and here, with `" + finding.variable + '`'});
  }

  std::vector<BadAccess> accesses_;  // of the running launch
  std::map<const Object*, std::size_t> finding_of_object_;
  std::set<const Line*> known_lines_;
  std::set<const Object*> known_objects_;
  const Instruction* undefined_address_ = nullptr;
  bool rehearsal_failed_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_bounds_check(Device& device) {
  return std::make_unique<BoundsCheck>(device);
}

}  // namespace pmpp::simulator
