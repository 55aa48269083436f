#pragma once

#include <cstdint>
#include <memory>

#include "grader/simulator/device/lanes.hpp"

namespace pmpp::simulator::races {

/// Counts synchronising events over the whole device. An access bears the current count.
using Time = std::uint32_t;

/// A sparse vector clock: for each lane of each warp, the time before which its accesses are known.
/// It is an immutable trie whose copies share nodes, so a join costs only as much as the two clocks
/// differ. A chain of n blocks, each knowing all before it, takes O(n log n) and not O(n^2).
class Clock {
 public:
  using Key = std::uint32_t;

  Clock() = default;
  Clock(Key key, const PerLane<Time>& times);

  /// 0 if nothing is known.
  [[nodiscard]] Time at(Key key, unsigned lane) const;
  void join(const Clock& other) {
    if (other.root_ && other.root_ != root_) root_ = merge(root_, other.root_);
  }
  [[nodiscard]] bool includes(const Clock& other) const;
  [[nodiscard]] bool is_empty() const { return !root_; }
  /// True only for copies of one clock.
  [[nodiscard]] bool is_copy_of(const Clock& other) const { return root_ == other.root_; }

 private:
  struct Node;
  struct Leaf;
  using Link = std::shared_ptr<const Node>;

  static Link merge(const Link& a, const Link& b);
  static Link merge_leaves(const Link& a, const Link& b);

  Link root_;
};

}  // namespace pmpp::simulator::races
