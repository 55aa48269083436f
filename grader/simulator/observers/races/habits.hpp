#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "grader/simulator/observers/races/access.hpp"

namespace pmpp::simulator::races {

/// An instruction that accesses memory, as reached from one of the student's lines.
struct AccessOrigin {
  const Instruction* instruction = nullptr;
  const Line* line = nullptr;
  const ptx::Function* function = nullptr;
  std::uint32_t size = 0;

  // For stores: how the code came to them.
  std::optional<std::uint32_t> own_load;  // where the thread had just read the same element
  bool is_conditional = false;            // it branched after `own_load`
  bool is_in_place = false;               // its last load was from the same object
  bool is_under_lock = false;             // its last atomic was an exchange or a compare-and-swap
};

/// Follows what each warp did just before an access. That tells the idioms which only look like
/// races from real ones, and one kind of mistake from another.
class Habits {
 public:
  void begin_launch(const Launch& launch);
  void begin_block(const BlockId& block);
  void branch(const Site& site) { ++warp_at(site).branches; }
  void fence(const Site& site) { warp_at(site).just_fenced |= site.lanes; }

  /// The record of an access, but for its time and its thread.
  Access describe(const MemoryAccess& access, Time phase_start);

  [[nodiscard]] const AccessOrigin& origin(const Access& access) const {
    return origins_[access.origin];
  }
  /// Whether a plain load is seen to prepare an atomic on the same element, which then decides:
  /// the first guess of a compare-and-swap loop, or a test that saves a needless atomicMax.
  [[nodiscard]] bool is_peek(const Access& access) const {
    return access.kind == AccessKind::load && peeks_.contains(origin(access).line);
  }
  /// Whether any warp has gone on to write the object that it swapped, as a lock's owner does.
  /// Without that, a compare-and-swap only picks a winner.
  [[nodiscard]] bool has_seen_unlock() const { return has_seen_unlock_; }

 private:
  /// The elements that one recent instruction reached.
  struct Footprint {
    const Object* object = nullptr;
    LaneMask lanes = 0;
    std::uint32_t origin = 0;
    std::uint32_t branches = 0;
    PerLane<std::uint32_t> offsets{};

    [[nodiscard]] bool covers(const MemoryAccess& access) const;
  };
  /// The last execution of each of the last few instructions.
  struct Recent {
    std::array<Footprint, 4> footprints;
    unsigned newest = 0;
    unsigned oldest = 0;

    void add(const MemoryAccess& access, std::uint32_t origin, std::uint32_t branches);
  };
  struct Warp {
    Time phase_start = 0;
    std::uint64_t loaded = 0;  // a bit for each object, in this phase
    std::uint64_t stored = 0;
    std::uint64_t store_origins = 0;  // a bit for each origin, so far
    std::uint64_t store_origins_before_barrier = 0;
    std::uint32_t branches = 0;
    LaneMask just_fenced = 0;  // and has stored nothing since
    bool has_swapped = false;
    const Object* swapped = nullptr;  // by its last exchange or compare-and-swap
    const Line* swapped_at = nullptr;
    AtomicOperation swapped_by = AtomicOperation::none;
    Recent loads;
    Recent atomics;
  };

  Warp& warp_at(const Site& site) {
    return warps_[site.block->slot * warps_per_block_ + site.warp];
  }
  std::uint32_t find_origin(const MemoryAccess& access);
  void watch_for_unlock(const MemoryAccess& access, const Warp& warp);
  void describe_store(const MemoryAccess& access, Warp& warp, Access& record);
  void describe_atomic(const MemoryAccess& access, Warp& warp, Access& record);

  std::size_t warps_per_block_ = 0;
  std::vector<Warp> warps_;
  std::vector<AccessOrigin> origins_;
  std::map<std::pair<const Instruction*, const Line*>, std::uint32_t> origin_numbers_;
  std::vector<std::uint32_t> last_origins_;  // by instruction: a guess that saves a search
  std::set<const Line*> peeks_;
  bool has_seen_unlock_ = false;
};

}  // namespace pmpp::simulator::races
