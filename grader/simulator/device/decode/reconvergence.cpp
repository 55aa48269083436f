#include <algorithm>

#include "grader/simulator/device/decode/passes.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint32_t none = UINT32_MAX;
using Graph = std::vector<std::vector<std::uint32_t>>;

bool ends_thread_or_call(const Instruction& instruction) {
  return !instruction.guarded &&
         (instruction.flow == Flow::leave || instruction.flow == Flow::exit);
}

bool is_branch(const Instruction& instruction) {
  return instruction.flow == Flow::branch || instruction.flow == Flow::indexed_branch;
}

/// The instructions that can follow the one at `index`.
std::vector<std::uint32_t> targets_of(const Routine& routine, std::uint32_t index) {
  const Instruction& instruction = routine.code[index];
  std::vector<std::uint32_t> targets;
  if (instruction.flow == Flow::branch) {
    targets.push_back(index + instruction.options_as<Branch>().target);
  } else if (instruction.flow == Flow::indexed_branch) {
    for (const std::int32_t distance : routine.jump_tables[instruction.constant]) {
      targets.push_back(index + distance);
    }
  }
  if (is_branch(instruction) ? instruction.guarded : !ends_thread_or_call(instruction)) {
    targets.push_back(index + 1);
  }
  return targets;
}

/// Whether nothing but jumps lies between an instruction and a return.
bool only_returns(const Instruction* instruction) {
  constexpr int max_jumps = 16;
  for (int jumps = 0; jumps < max_jumps; ++jumps) {
    if (instruction->flow != Flow::branch || instruction->guarded) break;
    instruction += instruction->options_as<Branch>().target;
  }
  return ends_thread_or_call(*instruction);
}

/// The graph's nodes in post-order, walking against the edges from the exit (the last node). Nodes
/// that cannot reach the exit are given an edge to it, at their last early return if they have one.
std::vector<std::uint32_t> order_from_exit(Graph& successors, const std::vector<bool>& returns) {
  const auto exit = static_cast<std::uint32_t>(successors.size() - 1);
  Graph predecessors(successors.size());
  for (std::uint32_t node = 0; node < exit; ++node) {
    for (const std::uint32_t next : successors[node]) predecessors[next].push_back(node);
  }
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(successors.size());
  const auto visit = [&](std::uint32_t start) {
    std::vector<std::pair<std::uint32_t, std::size_t>> stack{{start, 0}};
    seen[start] = true;
    while (!stack.empty()) {
      auto& [node, edge] = stack.back();
      if (edge == predecessors[node].size()) {
        if (node != exit) order.push_back(node);
        stack.pop_back();
      } else if (const std::uint32_t before = predecessors[node][edge++]; !seen[before]) {
        seen[before] = true;
        stack.emplace_back(before, 0);
      }
    }
  };
  visit(exit);
  for (const bool any_node : {false, true}) {
    for (std::uint32_t node = exit; node-- > 0;) {
      if (seen[node] || !(any_node || returns[node])) continue;
      successors[node].push_back(exit);
      visit(node);
    }
  }
  order.push_back(exit);
  return order;
}

/// By Cooper, Harvey and Kennedy's iteration.
std::vector<std::uint32_t> post_dominators(const Graph& successors,
                                           const std::vector<std::uint32_t>& order) {
  std::vector<std::uint32_t> rank(order.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  std::vector<std::uint32_t> parent(order.size(), none);
  parent.back() = order.back();
  const auto meet = [&](std::uint32_t a, std::uint32_t b) {
    while (a != b) {
      while (rank[a] < rank[b]) a = parent[a];
      while (rank[b] < rank[a]) b = parent[b];
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t i = order.size() - 1; i-- > 0;) {
      std::uint32_t common = none;
      for (const std::uint32_t next : successors[order[i]]) {
        if (parent[next] != none) common = common == none ? next : meet(common, next);
      }
      changed |= parent[order[i]] != common;
      parent[order[i]] = common;
    }
  }
  return parent;
}

}  // namespace

std::vector<BasicBlock> find_basic_blocks(const Routine& routine) {
  const auto size = static_cast<std::uint32_t>(routine.code.size());
  std::vector<bool> starts_block(size + 1);
  for (std::uint32_t i = 0; i < size; ++i) {
    if (!is_branch(routine.code[i]) && !ends_thread_or_call(routine.code[i])) continue;
    starts_block[i + 1] = true;
    for (const std::uint32_t target : targets_of(routine, i)) starts_block[target] = true;
  }
  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> block_of(size);
  for (std::uint32_t i = 0; i < size; ++i) {
    if (i == 0 || starts_block[i]) blocks.push_back({.first = i});
    blocks.back().last = i;
    block_of[i] = static_cast<std::uint32_t>(blocks.size() - 1);
  }
  for (BasicBlock& block : blocks) {
    block.successors = targets_of(routine, block.last);
    for (std::uint32_t& target : block.successors) target = block_of[target];
  }
  return blocks;
}

void find_reconvergence(Routine& routine, const std::vector<BasicBlock>& blocks) {
  const auto exit = static_cast<std::uint32_t>(blocks.size());
  Graph successors(blocks.size() + 1);
  std::vector<bool> returns(blocks.size());
  for (std::uint32_t node = 0; node < exit; ++node) {
    for (const std::uint32_t next : blocks[node].successors) {
      if (only_returns(&routine.code[blocks[next].first])) {
        returns[node] = true;
      } else {
        successors[node].push_back(next);
      }
    }
    if (successors[node].empty()) successors[node].push_back(exit);
  }
  const std::vector<std::uint32_t> order = order_from_exit(successors, returns);
  const std::vector<std::uint32_t> parent = post_dominators(successors, order);
  for (std::uint32_t node = 0; node < exit; ++node) {
    Instruction& last = routine.code[blocks[node].last];
    if (!is_branch(last) || parent[node] == exit) continue;
    auto branch = last.options_as<Branch>();
    branch.reconvergence =
        static_cast<std::int32_t>(blocks[parent[node]].first - blocks[node].last);
    last.set_options(branch);
  }
}

}  // namespace pmpp::simulator
