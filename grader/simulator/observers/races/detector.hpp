#pragma once

#include <unordered_map>
#include <vector>

#include "grader/simulator/observers/races/diagnosis.hpp"
#include "grader/simulator/observers/races/shadow.hpp"

namespace pmpp::simulator::races {

/// Compares each access with the earlier ones to the same cells, and tells a Diagnosis of those
/// that are not ordered before it.
class Detector {
 public:
  Detector(const Ordering& ordering, const Habits& habits, Diagnosis& diagnosis)
      : ordering_(ordering), habits_(habits), diagnosis_(diagnosis) {}

  void begin_block(const BlockId& block);
  void forget(const Object& object) { global_.erase(&object); }
  /// `record` lacks only its thread. A store without values is the start of an asynchronous copy.
  void check(const MemoryAccess& access, const Access& record);

 private:
  using Pair = Shadow<Access>::Pair;

  /// The threads of a block that stored the value which a cell already had from another thread.
  struct Duplicates {
    Time original = 0;                               // when that one stored it
    std::vector<std::pair<Access, LaneMask>> warps;  // each one's first store, and all its lanes
  };
  /// A request that read only settled shared memory. Once two warps have made it, more add nothing.
  struct Request {
    const Object* object = nullptr;
    std::uint64_t version = 0;  // of the block's shared memory
    std::uint32_t size = 0;
    LaneMask lanes = 0;
    std::uint32_t warps = 0;  // a bit for each that has made it
    PerLane<std::uint32_t> offsets{};
  };
  struct Block {
    std::array<Request, 61> requests;  // by their first address
    std::uint64_t version = 0;         // rises with each write and each barrier
    Time version_floor = 0;
    std::vector<std::pair<const Object*, Shadow<Access>>> shared;
    std::unordered_map<std::uint64_t, Duplicates> duplicates;  // by address
    bool has_async_copies = false;
  };
  /// One lane's access to one cell.
  struct Visit {
    const MemoryAccess& access;
    Shadow<Access>& shadow;
    bool is_shared;
    Time floor;  // accesses before this time are ordered before every thread that can come now
    Access record;
    std::uint32_t cell = 0;

    [[nodiscard]] std::uint32_t offset() const { return cell << shadow.shift; }
    /// What a lane stores in the cell, given that it has this lane's address.
    [[nodiscard]] const std::byte* value_of(unsigned lane) const {
      return access.stored + lane * access.stride + (offset() - access.offsets[lane]);
    }
    [[nodiscard]] bool stores(const std::byte* value) const;
  };

  Shadow<Access>& shadow_of(const MemoryAccess& access);
  template <class Action>
  static void for_each_cell(Visit& visit, LaneMask lanes, Action action);
  void check_load(Visit& visit);
  Request& find_request(const Visit& visit);
  bool load(const Visit& visit);
  void store(const Visit& visit);
  void update(const Visit& visit);

  void compare(const Visit& visit, const Access& earlier);
  void compare(const Visit& visit, const Pair* earlier);
  void examine(const Visit& visit, const Access& earlier);
  [[nodiscard]] bool repeats(const Visit& visit, const Access& earlier) const;
  void add_duplicate(const Visit& visit, Access& original);
  [[nodiscard]] bool follows_duplicate(const Visit& visit, const Access& original) const;

  const Ordering& ordering_;
  const Habits& habits_;
  Diagnosis& diagnosis_;
  std::unordered_map<const Object*, Shadow<Access>> global_;
  std::vector<Block> blocks_;  // by slot
};

}  // namespace pmpp::simulator::races
