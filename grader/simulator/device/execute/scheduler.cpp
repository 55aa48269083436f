// Blocks start in order, as on a GPU. A few are resident at first, which keeps their state in the
// processor's caches, and more join them when those wait for each other.
#include <algorithm>
#include <unordered_set>

#include "grader/simulator/device/execute/endless_loop.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/stall.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t first_window = 8;
constexpr unsigned passes_per_turn = 256;
constexpr unsigned slow_rounds = 16;  // without a block ending, after which more blocks start
constexpr unsigned probe_rounds = 24;
constexpr std::uint64_t first_probe_instructions = 200'000;
constexpr std::byte unwritten_shared_byte{0xcd};

class Scheduler {
 public:
  Scheduler(Grid& grid, Routine& kernel)
      : grid_(grid),
        kernel_(kernel),
        total_(std::uint64_t{grid.launch.grid[0]} * grid.launch.grid[1] * grid.launch.grid[2]),
        capacity_(grid.launch.cooperative ? total_ : std::max(grid.launch.resident_blocks, 1U)),
        window_(std::min(first_window, capacity_)),
        random_state_(grid.device.settings.seed) {}

  void run() {
    for (admit(); !resident_.empty(); admit()) {
      for (std::size_t i = resident_.size(); i > 1; --i) {
        std::swap(resident_[i - 1], resident_[random(i)]);
      }
      const std::uint64_t progress = grid_.progress;
      if (run_round()) {
        rounds_stalled_ = 0;
        stalled_since_ = grid_.instructions;
        probe_after_ = first_probe_instructions;
      } else {
        handle_stall(grid_.progress == progress);
      }
    }
  }

 private:
  /// SplitMix64, so that a seed means the same order everywhere.
  std::uint64_t random(std::uint64_t bound) {
    std::uint64_t value = random_state_ += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return (value ^ value >> 31) % bound;
  }

  void admit() {
    const Index3& size = grid_.launch.grid;
    for (; resident_.size() < window_ && admitted_ < total_; ++admitted_) {
      if (idle_.empty()) {
        idle_.push_back(&blocks_.emplace_back());
        idle_.back()->id.slot = static_cast<std::uint32_t>(blocks_.size() - 1);
      }
      Block& block = *resident_.emplace_back(idle_.back());
      idle_.pop_back();
      block.has_started = false;
      block.id.number = admitted_;
      block.id.index = {static_cast<unsigned>(admitted_ % size[0]),
                        static_cast<unsigned>(admitted_ / size[0] % size[1]),
                        static_cast<unsigned>(admitted_ / size[0] / size[1])};
    }
  }

  void start(Block& block) {
    const unsigned warps = (grid_.threads + warp_size - 1) / warp_size;
    block.has_started = true;
    block.live_warps = all_lanes >> (warp_size - warps);
    block.first_warp = static_cast<unsigned>(random(warps));
    block.shared.assign(grid_.shared_bytes, unwritten_shared_byte);
    if (grid_.device.tracks_undefined)
      block.shared_shadow.assign(grid_.shared_bytes, never_written);
    block.warps.resize(warps);
    for (unsigned number = 0; number < warps; ++number) {
      Warp& warp = block.warps[number];
      warp.grid = &grid_;
      warp.block = &block;
      warp.number = number;
      warp.alive =
          all_lanes >> (warp_size - std::min(grid_.threads - number * warp_size, warp_size));
      warp.tracks_undefined = grid_.device.tracks_undefined;
      warp.polls = 0;
      warp.pending_copies.clear();
      Frame& frame = grid_.new_frame(kernel_, warp.alive);
      warp.paths.push_back({kernel_.code.data(), &frame, no_join, warp.alive});
    }
    grid_.raise(&Observer::block_begin, block.id);
  }

  /// At the instruction limit, tries to tell an endless loop from slow code.
  bool run_or_explain(Warp& warp) {
    try {
      return run_warp(warp);
    } catch (Stop& stop) {
      const bool is_reported = !grid_.is_rehearsal && grid_.fault == Outcome::finished;
      if (stop.outcome == Outcome::instruction_limit && is_reported) {
        stop.finding = prove_endless_loop(warp, resident_).value_or(stop.finding);
      }
      throw;
    }
  }

  void run_turn(Block& block) {
    if (!block.has_started) start(block);
    const auto warps = static_cast<unsigned>(block.warps.size());
    bool yielded = false;
    for (unsigned pass = 0; pass < passes_per_turn && block.live_warps != 0 && !yielded; ++pass) {
      const std::uint64_t instructions = grid_.instructions;
      for (unsigned i = 0, number = block.first_warp; i < warps; ++i) {
        if (block.warps[number].alive != 0) yielded |= run_or_explain(block.warps[number]);
        if (++number == warps) number = 0;
      }
      if (grid_.instructions == instructions) throw deadlock_in(block);
    }
  }

  /// Gives every resident block a turn. True if any of them ended.
  bool run_round() {
    for (Block* block : resident_) {
      run_turn(*block);
      if (block->live_warps != 0) continue;
      grid_.raise(&Observer::block_end, block->id);
      idle_.push_back(block);
    }
    return std::erase_if(resident_, [](const Block* block) { return block->live_warps == 0; }) > 0;
  }

  bool widen_window() {
    if (window_ == capacity_ || admitted_ == total_) return false;
    window_ = std::min(window_ * 2, capacity_);
    return true;
  }

  void handle_stall(bool is_idle) {
    if ((is_idle || ++rounds_stalled_ % slow_rounds == 0) && widen_window()) return;
    // A probe reads all the state many times, so it must be rare beside the work itself.
    const std::uint64_t state_bytes = grid_.frame_bytes + resident_.size() * grid_.shared_bytes;
    const std::uint64_t stalled_for = grid_.instructions - stalled_since_;
    if (stalled_for < std::max(probe_after_, is_idle ? state_bytes / 16 : state_bytes)) return;
    probe_after_ = stalled_for * 4;
    if (!repeats_itself()) return;
    probe_after_ = 0;
    if (!release_joins() && !widen_window()) throw livelock_in(*first_block());
  }

  /// Whether a few short rounds, in which every path that can run does, come back to a state.
  bool repeats_itself() {
    grid_.is_probing = true;
    std::unordered_set<std::uint64_t> seen;
    bool repeats = false;
    for (unsigned round = 0; round < probe_rounds && !repeats; ++round) {
      if (run_round()) break;
      std::uint64_t hash = grid_.progress;
      for (const Block* block : resident_) hash += hash_state(*block);
      repeats = !seen.insert(hash).second;
    }
    grid_.is_probing = false;
    return repeats;
  }

  bool release_joins() {
    bool any = false;
    for (Block* block : resident_) {
      for (Warp& warp : block->warps) any |= warp.release_a_join();
    }
    return any;
  }

  [[nodiscard]] Block* first_block() const {
    return std::ranges::min(resident_, {}, [](const Block* block) { return block->id.number; });
  }

  Grid& grid_;
  Routine& kernel_;
  const std::uint64_t total_;
  const std::uint64_t capacity_;
  std::uint64_t window_;
  std::uint64_t random_state_;
  std::uint64_t admitted_ = 0;
  std::deque<Block> blocks_;
  std::vector<Block*> resident_;
  std::vector<Block*> idle_;
  std::uint64_t rounds_stalled_ = 0;
  std::uint64_t stalled_since_ = 0;  // in instructions
  std::uint64_t probe_after_ = first_probe_instructions;
};

}  // namespace

void schedule_blocks(Grid& grid, Routine& kernel) {
  Scheduler(grid, kernel).run();
}

}  // namespace pmpp::simulator
