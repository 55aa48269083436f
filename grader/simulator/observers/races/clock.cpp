#include "grader/simulator/observers/races/clock.hpp"

#include <algorithm>
#include <bit>

namespace pmpp::simulator::races {

// A Patricia trie. The keys under a branch agree above its bit, which chooses the child.
struct Clock::Node {
  Key key = 0;  // any one of the keys below
  Key bit = 0;  // 0 in a leaf
  std::array<Link, 2> children;

  [[nodiscard]] bool side_of(Key other) const { return (other & bit) != 0; }
};

struct Clock::Leaf : Node {
  PerLane<Time> times{};
};

Clock::Clock(Key key, const PerLane<Time>& times)
    : root_(std::make_shared<Leaf>(Leaf{{key, 0, {}}, times})) {}

Time Clock::at(Key key, unsigned lane) const {
  const Node* node = root_.get();
  if (node == nullptr) return 0;
  while (node->bit != 0) node = node->children[node->side_of(key)].get();
  return node->key == key ? static_cast<const Leaf*>(node)->times[lane] : 0;
}

bool Clock::includes(const Clock& other) const {
  return merge(other.root_, root_) == root_;
}

Clock::Link Clock::merge_leaves(const Link& a, const Link& b) {
  const auto& first = static_cast<const Leaf&>(*a).times;
  const auto& second = static_cast<const Leaf&>(*b).times;
  PerLane<Time> times;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    times[lane] = std::max(first[lane], second[lane]);
  }
  if (times == second) return b;
  return times == first ? a : Clock(a->key, times).root_;
}

// Gives `b` itself whenever it includes `a`, so that clocks which meet come to share their nodes.
Clock::Link Clock::merge(const Link& a, const Link& b) {
  if (!a || a == b) return b;
  if (!b) return a;

  Node merged{a->key, std::max(a->bit, b->bit), {}};
  const Key difference = std::bit_floor(a->key ^ b->key);
  if (difference > merged.bit) {
    merged.bit = difference;
    merged.children[merged.side_of(a->key)] = a;
    merged.children[merged.side_of(b->key)] = b;
    return std::make_shared<Node>(std::move(merged));
  }
  if (merged.bit == 0) return merge_leaves(a, b);

  static const Link nothing;
  for (const bool side : {false, true}) {
    const auto part = [&](const Link& node) -> const Link& {
      if (node->bit == merged.bit) return node->children[side];
      return merged.side_of(node->key) == side ? node : nothing;
    };
    merged.children[side] = merge(part(a), part(b));
  }
  if (merged.children == b->children) return b;
  return merged.children == a->children ? a : std::make_shared<Node>(std::move(merged));
}

}  // namespace pmpp::simulator::races
