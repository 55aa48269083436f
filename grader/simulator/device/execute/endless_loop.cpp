// Follows a thread down every way that its known values leave open. If none of them leaves the
// function, it runs for ever, though its sums and counters may never repeat.
#include "grader/simulator/device/execute/endless_loop.hpp"

#include <map>
#include <span>

#include "grader/simulator/device/decode/passes.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/foresight.hpp"

namespace pmpp::simulator {
namespace {

/// For each of the two methods: enough to take a 16-bit index once round in a short loop.
constexpr std::int64_t most_steps = 3'000'000;
constexpr std::int64_t slots_per_step = 8;  // the cost of copying a thread's registers

enum class Method : std::uint8_t {
  merging,  // forgets what differs between turns, and so proves a loop whose test never changes
  cycling,  // keeps each turn's values, and so proves a loop whose index comes round again
};

/// The blocks from which a thread can come to the instruction at `index`.
std::vector<BasicBlock> blocks_leading_to(const Routine& routine, std::uint32_t index) {
  const std::vector<BasicBlock> blocks = find_basic_blocks(routine);
  std::vector<std::vector<std::uint32_t>> predecessors(blocks.size());
  std::vector<std::uint32_t> waiting;
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (const std::uint32_t next : blocks[block].successors) predecessors[next].push_back(block);
    if (blocks[block].first <= index && index <= blocks[block].last) waiting.push_back(block);
  }
  std::vector<bool> seen(blocks.size());
  std::vector<BasicBlock> leading;
  while (!waiting.empty()) {
    const std::uint32_t block = waiting.back();
    waiting.pop_back();
    if (seen[block]) continue;
    seen[block] = true;
    leading.push_back(blocks[block]);
    waiting.insert(waiting.end(), predecessors[block].begin(), predecessors[block].end());
  }
  return leading;
}

/// Turns the slots that are needed after an instruction into those needed before it.
void need_before(const Instruction& instruction, std::set<std::size_t>& needed) {
  bool matters = instruction.flow != Flow::none;
  for (const Operand& result : std::span(instruction.destinations, instruction.destination_count)) {
    matters |= needed.contains(slot_at(result.offset));
    if (!instruction.guarded) needed.erase(slot_at(result.offset));
  }
  if (!matters) return;
  if (instruction.guarded) needed.insert(slot_at(instruction.guard));
  for (const Operand& source : std::span(instruction.sources, instruction.source_count)) {
    if (source.bank == Operand::registers) needed.insert(slot_at(source.offset));
  }
}

class Search {
 public:
  Search(const Warp& warp, const Path& path, Method method, std::int64_t& steps_left)
      : path_(path),
        routine_(*path.frame->routine),
        method_(method),
        steps_left_(steps_left),
        foresight_(warp, path, first_lane(path.lanes)) {
    steps_left_ -= std::ssize(routine_.code);
    if (method == Method::cycling) find_steering_slots();
  }

  /// The jump back of a loop that never ends, or null if that is not proven.
  const Instruction* find_loop() {
    for (;;) {
      changes_ = foresight_.changes();
      if (is_closed()) return jump_back_;
      if (foresight_.changes() == changes_) return nullptr;
    }
  }

 private:
  struct State {
    const Instruction* next;
    KnownValues values;
  };

  /// Finds the slots that the loop's branches depend on.
  void find_steering_slots() {
    const auto index = static_cast<std::uint32_t>(path_.next - routine_.code.data());
    const std::vector<BasicBlock> blocks = blocks_leading_to(routine_, index);
    for (std::size_t known = SIZE_MAX; known != steering_.size() && steps_left_ > 0;) {
      known = steering_.size();
      for (const BasicBlock& block : blocks) {
        std::set<std::size_t> needed = steering_;
        steps_left_ -= std::ssize(needed) + block.last + 1 - block.first;
        for (std::uint32_t i = block.last + 1; i-- > block.first;) {
          need_before(routine_.code[i], needed);
        }
        steering_.merge(needed);
      }
    }
  }

  /// Merges with what earlier visits knew. False if they have covered this one.
  bool merge(State& state) {
    const auto [place, is_first] = merged_.try_emplace(state.next, state.values);
    bool is_wider = is_first;
    for (std::size_t slot = 0; slot < state.values.size(); ++slot) {
      std::optional<std::uint64_t>& common = place->second[slot];
      if (common && common != state.values[slot]) {
        common.reset();
        is_wider = true;
      }
      state.values[slot] = common;
    }
    return is_wider;
  }

  /// Forgets all but the steering values. False if the thread has been here with those before.
  bool remember(State& state) {
    KnownValues kept(state.values.size());
    KnownValues key;
    key.reserve(steering_.size());
    for (const std::size_t slot : steering_) key.push_back(kept[slot] = state.values[slot]);
    steps_left_ -= std::ssize(key);
    state.values = std::move(kept);
    return visited_.emplace(state.next, std::move(key)).second;
  }

  void jump(const Instruction& branch, std::int32_t distance, KnownValues values) {
    steps_left_ -= std::ssize(values) / slots_per_step;
    State state{&branch + distance, std::move(values)};
    if (distance <= 0 && (jump_back_ == nullptr || &branch > jump_back_)) jump_back_ = &branch;
    const bool is_new = method_ == Method::merging ? merge(state) : distance > 0 || remember(state);
    if (is_new) waiting_.push_back(std::move(state));
  }

  /// Runs up to the next jump that is certain. False if the thread may leave or the proof is void.
  bool follow(State& state) {
    for (;; ++state.next) {
      const Instruction& instruction = *state.next;
      if (--steps_left_ < 0 || foresight_.changes() != changes_) return false;
      const std::optional<bool> runs = Foresight::runs(instruction, state.values);
      if (!runs.value_or(true)) continue;
      if (instruction.flow == Flow::branch) {
        jump(instruction, instruction.options_as<Branch>().target, state.values);
      } else if (instruction.flow == Flow::indexed_branch) {
        for (const std::int32_t distance : routine_.jump_tables[instruction.constant]) {
          jump(instruction, distance, state.values);
        }
      } else if (instruction.flow == Flow::call || instruction.flow == Flow::leave ||
                 instruction.flow == Flow::exit || instruction.handler == complain(0).handler) {
        return false;
      } else {
        foresight_.apply(instruction, state.values);
        continue;
      }
      if (runs.has_value()) return true;
    }
  }

  bool is_closed() {
    merged_.clear();
    visited_.clear();
    jump_back_ = nullptr;
    waiting_ = {{path_.next, foresight_.present()}};
    while (!waiting_.empty()) {
      State state = std::move(waiting_.back());
      waiting_.pop_back();
      if (!follow(state)) return false;
    }
    return true;
  }

  const Path& path_;
  const Routine& routine_;
  const Method method_;
  std::int64_t& steps_left_;
  Foresight foresight_;
  std::size_t changes_ = 0;
  std::set<std::size_t> steering_;
  std::vector<State> waiting_;
  std::map<const Instruction*, KnownValues> merged_;
  std::set<std::pair<const Instruction*, KnownValues>> visited_;
  const Instruction* jump_back_ = nullptr;
};

Finding describe(Warp& warp, const Path& path, const Instruction& jump_back) {
  warp.enter(*path.frame, lane_bit(first_lane(path.lanes)));
  Finding finding = finding_about(warp, jump_back, "timeout", "endless-loop",
                                  "This loop never ends: the values that it tests stay as they "
                                  "are, or come round again without letting the thread out.");
  finding.advice =
      "What should end it? See that every way through the loop moves its variable on, that the "
      "step is never 0, and that the variable's type can hold the bound.";
  return finding;
}

}  // namespace

std::optional<Finding> prove_endless_loop(Warp& likeliest, const std::vector<Block*>& resident) {
  std::vector<Warp*> warps{&likeliest};
  for (Block* block : resident) {
    for (Warp& warp : block->warps) {
      if (&warp != &likeliest) warps.push_back(&warp);
    }
  }
  for (const Method method : {Method::merging, Method::cycling}) {
    std::int64_t steps_left = most_steps;
    for (Warp* warp : warps) {
      for (const Path& path : warp->paths) {
        if (steps_left <= 0) break;
        const Instruction* jump_back = Search(*warp, path, method, steps_left).find_loop();
        if (jump_back != nullptr) return describe(*warp, path, *jump_back);
      }
    }
  }
  return std::nullopt;
}

}  // namespace pmpp::simulator
