#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "grader/simulator/observers/counts/counts.hpp"
#include "grader/simulator/observers/counts/ledger.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

constexpr unsigned most_warps_per_block = 32;

struct Jump {
  std::uint64_t block = 0;
  std::uint32_t warp = 0;
  LaneMask lanes = 0;
};

struct Tally {
  std::uint64_t warps = 0;
  std::uint64_t lanes = 0;
  std::uint64_t guarded_off = 0;  // of `lanes`
  std::uint64_t divergent = 0;
  std::uint64_t barriers = 0;
  Jump last_jump;
};

bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  const std::string_view opcode = instruction.mnemonic.substr(0, instruction.mnemonic.find('.'));
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

bool is_special_function(const Instruction& instruction) {
  return is_one_of(instruction, {"rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"}) ||
         (is_one_of(instruction, {"div"}) && instruction.flops > 0);
}

/// Roughly how many machine instructions ptxas makes of it.
unsigned issue_slots(const Instruction& instruction) {
  const auto has = [&](std::string_view part) { return contains(instruction.mnemonic, part); };
  if (is_one_of(instruction, {"mov", "cvta"}) || has("ld.param") || has("ld.const")) return 0;
  if (is_special_function(instruction)) {
    if (has(".f64")) return 20;
    if (has(".approx")) return has(".ftz") ? 1 : 4;
    return 9;
  }
  if (is_one_of(instruction, {"div", "rem"})) {
    if (instruction.sources[1].bank == Operand::literals) return 4;
    return has("64") ? 70 : 20;
  }
  return 1;
}

void add_arithmetic(const Ledger& ledger, const Instruction& instruction, const Tally& tally) {
  const std::uint64_t lanes = tally.lanes - tally.guarded_off;
  const std::uint64_t flops = lanes * instruction.flops;
  ledger.add("flops", flops);
  if (instruction.precision == Precision::half) ledger.add("half_flops", flops);
  if (instruction.precision == Precision::double_) ledger.add("double_flops", flops);
  if (instruction.precision == Precision::tensor) ledger.add("tensor_flops", flops);
  if (instruction.flops > 0 && is_one_of(instruction, {"add", "sub", "fma", "mad"})) {
    ledger.add("additions", lanes);
    ledger.add("addition_instructions", tally.warps);
  }
  if (is_special_function(instruction)) ledger.add("special_functions", lanes);
  if (is_one_of(instruction, {"tex", "tld4"})) ledger.add("texture_fetches", lanes);
}

void add_instruction(const Ledger& ledger, const Instruction& instruction, const Tally& tally) {
  ledger.add("barriers", tally.barriers);
  ledger.add("warp_instructions", tally.warps);
  ledger.add("thread_instructions", tally.lanes);
  ledger.add("issue_slots", tally.warps * issue_slots(instruction));
  if (instruction.flow == Flow::branch && instruction.guarded) ledger.add("branches", tally.warps);
  if (instruction.flow == Flow::indexed_branch) ledger.add("branches", tally.warps);
  ledger.add("divergent_branches", tally.divergent);
  if (instruction.mnemonic == "bar.warp.sync") ledger.add("warp_syncs", tally.warps);
  if (is_one_of(instruction, {"shfl", "redux"})) ledger.add("shuffles", tally.warps);
  if (is_one_of(instruction, {"vote", "match"})) ledger.add("votes", tally.warps);
  if (is_one_of(instruction, {"membar", "fence"})) ledger.add("fences", tally.warps);
  add_arithmetic(ledger, instruction, tally);
}

std::uint64_t volume(const Index3& size) {
  return std::uint64_t{size[0]} * size[1] * size[2];
}

class InstructionCounter final : public Observer {
 public:
  [[nodiscard]] Needs needs() const override { return {.instructions = true}; }

  void launch_begin(const LaunchEvent& event) override {
    counting_ = event.record != nullptr;
    longest_warp_ = 0;
  }

  void launch_end(const LaunchEvent& event, Outcome /*outcome*/) override {
    if (!counting_) return;
    LaunchRecord& record = *event.record;
    for (const Counter& counter : all_counters) record.counts.emplace(counter.name, 0);
    add_launch(Ledger(record), event.launch);
    for (const auto& entry : tallies_.entries()) {
      add_instruction(Ledger(record, entry.line), *entry.instruction, entry);
    }
    tallies_.clear();
  }

  void block_begin(const BlockId& block) override {
    if (block.slot >= warp_lengths_.size()) warp_lengths_.resize(block.slot + 1);
    warp_lengths_[block.slot].fill(0);
  }

  void block_end(const BlockId& block) override {
    longest_warp_ = std::max(longest_warp_, std::ranges::max(warp_lengths_[block.slot]));
  }

  void instruction(const Site& site, LaneMask converged) override {
    if (!counting_) return;
    Tally& tally = tallies_.at(site);
    ++tally.warps;
    tally.lanes += count_lanes(converged);
    if (site.instruction->flow == Flow::indexed_branch) note_table_jump(site, tally);
    if (site.lanes != converged) tally.guarded_off += count_lanes(converged & ~site.lanes);
    ++warp_lengths_[site.block->slot][site.warp];
  }

  void branch(const Site& site, LaneMask taken) override {
    if (counting_ && taken != 0 && taken != site.lanes) ++tallies_.at(site).divergent;
  }

  void barrier_release(const BarrierRelease& release) override {
    if (counting_ && !release.arrivals.empty()) ++tallies_.at(release.arrivals[0].site).barriers;
  }

  void host_access(const HostAccess& access) override {
    const bool is_copy = access.kind == HostAccess::Kind::write || access.reaches_host;
    if (!is_copy || access.order == nullptr || access.order->clock.empty()) return;
    const std::uint32_t stream = access.order->stream;
    if (stream >= latest_copies_.size()) latest_copies_.resize(stream + 1);
    latest_copies_[stream] = access.order->clock[stream];
  }

 private:
  // A `switch` whose lanes disagree is executed again for those that were left over.
  static void note_table_jump(const Site& site, Tally& tally) {
    const Jump jump{site.block->number, site.warp, site.lanes};
    const Jump last = std::exchange(tally.last_jump, jump);
    const bool is_rest = jump.block == last.block && jump.warp == last.warp &&
                         jump.lanes != last.lanes && (jump.lanes & ~last.lanes) == 0;
    tally.divergent += is_rest ? 1 : 0;
  }

  void add_launch(const Ledger& ledger, const Launch& launch) {
    const std::uint64_t blocks = volume(launch.grid);
    ledger.add("launches", 1);
    ledger.add("blocks", blocks);
    ledger.add("warps", blocks * ((volume(launch.block) + warp_size - 1) / warp_size));
    ledger.add("threads", blocks * volume(launch.block));
    ledger.add("multiprocessors", launch.multiprocessors);
    ledger.add("static_shared_bytes", launch.kernel->static_shared_bytes);
    ledger.add("dynamic_shared_bytes", launch.dynamic_shared_bytes);
    ledger.add("streams", streams_.insert(launch.order.stream).second ? 1 : 0);
    ledger.add("launches_beside_copies", may_overlap_copy(launch.order) ? 1 : 0);
    ledger.add("longest_warp_instructions", longest_warp_);
  }

  bool may_overlap_copy(const StreamOrder& order) const {
    if (order.clock.empty()) return false;
    for (std::size_t stream = 0; stream < latest_copies_.size(); ++stream) {
      const std::uint64_t known_over = stream < order.clock.size() ? order.clock[stream] : 0;
      if (latest_copies_[stream] > known_over) return true;
    }
    return false;
  }

  bool counting_ = false;
  Tallies<Tally> tallies_;
  std::vector<std::array<std::uint64_t, most_warps_per_block>> warp_lengths_;  // by block slot
  std::uint64_t longest_warp_ = 0;
  std::set<std::uint32_t> streams_;
  std::vector<std::uint64_t> latest_copies_;  // by stream: the number of its last host transfer
};

}  // namespace

std::unique_ptr<Observer> make_instruction_counter() {
  return std::make_unique<InstructionCounter>();
}

}  // namespace pmpp::simulator
