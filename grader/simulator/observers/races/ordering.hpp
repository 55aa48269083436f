#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "grader/simulator/observers/races/access.hpp"
#include "grader/simulator/observers/races/knowledge.hpp"

namespace pmpp::simulator::races {

enum class Ordered : std::uint8_t {
  no,
  loosely,  // as GPUs do it, though CUDA does not promise it: no fence after a flag, or a shuffle
  firmly,
};

/// Happens-before within a launch. Barriers of a whole block or warp only move a time stamp; clocks
/// are made only for fences, flags and barriers of smaller groups.
class Ordering {
 public:
  void begin_launch(const Launch& launch);
  void begin_block(const BlockId& block);
  void exit(const Site& site) { blocks_[site.block->slot].live[site.warp] &= ~site.lanes; }
  void arrive(const BarrierArrival& arrival);
  void release(const BarrierRelease& release);
  void meet(const WarpSync& sync);
  void fence(const Fence& fence);
  /// An atomic, volatile or flag access, which carries what fences published from writer to reader.
  void communicate(const MemoryAccess& access, bool writes);

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Time launch_start() const { return launch_start_; }
  /// When the block began or last passed a barrier.
  [[nodiscard]] Time phase_start(const BlockId& block) const {
    return blocks_[block.slot].phase_start;
  }

  /// Whether an earlier access of this launch comes before what a lane does now.
  [[nodiscard]] Ordered orders(const Access& earlier, const Site& site, unsigned lane) const;
  /// Whether a lane has received all that was published through an address, and that is something.
  [[nodiscard]] bool has_received_all(const MemoryAccess& access, unsigned lane) const;
  [[nodiscard]] bool has_fenced(const Site& site) const;
  /// Whether an access's block has since written a flag, and this block has read one.
  [[nodiscard]] bool may_have_signalled(const Access& earlier, const BlockId& block) const;

 private:
  /// What threads know. `loose` includes `firm`. The last two are what fences have published, for
  /// a flag to carry to the same block or to any.
  enum View : std::uint8_t { firm, loose, for_block, for_device, views };
  using Messages = std::unordered_map<std::uint64_t, Clock>;  // by the flag's address

  struct Block {
    Time phase_start = 0;
    bool has_polled = false;
    std::vector<LaneMask> live;
    std::vector<std::array<Time, 2>> warp_met;  // firmly and loosely
    std::array<Knowledge, views> knowledge;
    std::map<unsigned, std::array<Clock, views>> barriers;  // what the arrivals brought
    Messages messages;
  };

  Clock snapshot(View view, const Site& site, LaneMask lanes);
  void send(const MemoryAccess& access, LaneMask lanes);
  void receive(const MemoryAccess& access, LaneMask lanes);
  [[nodiscard]] Clock message_for(const MemoryAccess& access, unsigned lane) const;
  [[nodiscard]] bool knows(View view, const Access& earlier, const Site& site, unsigned lane) const;

  Time now_ = 1;
  Time launch_start_ = 1;
  unsigned threads_ = 0;
  bool has_published_ = false;
  std::vector<Block> blocks_;  // by slot
  Messages messages_;
  std::vector<Time> last_signal_;  // by block
};

}  // namespace pmpp::simulator::races
