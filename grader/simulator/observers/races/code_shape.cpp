#include "grader/simulator/observers/races/code_shape.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace pmpp::simulator::races {
namespace {

bool mentions(const std::vector<ptx::Operand>& operands, std::string_view name) {
  return std::ranges::any_of(operands, [&](const ptx::Operand& operand) {
    return operand.name == name || mentions(operand.elements, name);
  });
}

bool is_block_barrier(const ptx::Statement& statement) {
  return statement.mnemonic.starts_with("bar") && !statement.mnemonic.starts_with("bar.warp");
}

/// Where control can go from each statement, other than to the next.
class Jumps {
 public:
  explicit Jumps(const ptx::Function& function) : statements_(function.statements) {
    std::map<std::string_view, std::size_t> labels;
    for (const ptx::Label& label : function.labels) labels[label.name] = label.statement;
    for (std::size_t from = 0; from < statements_.size(); ++from) {
      const ptx::Statement& statement = statements_[from];
      if (statement.mnemonic.starts_with("bra") && !statement.operands.empty()) {
        const auto label = labels.find(statement.operands[0].name);
        if (label != labels.end()) targets_[from] = label->second;
      } else if (ends(statement) || statement.mnemonic.starts_with("brx")) {
        targets_[from] = statements_.size();
      }
    }
  }

  /// Where all paths from a branch meet: the end of the least range that none of them leaves.
  /// -G code keeps the order of the source, so this is the statement after the `if` or the loop.
  [[nodiscard]] std::size_t meeting_point(std::size_t branch) const {
    std::size_t first = branch;
    std::size_t end = branch + 1;
    for (auto jump = targets_.lower_bound(first); jump != targets_.end() && jump->first < end;) {
      end = std::max(end, jump->second);
      const bool goes_back = jump->second < first;
      first = std::min(first, jump->second);
      jump = goes_back ? targets_.lower_bound(first) : std::next(jump);
    }
    return end;
  }

  /// The first statement after a branch that can be reached without passing it.
  [[nodiscard]] std::size_t first_bypass(std::size_t branch) const {
    std::size_t first = statements_.size();
    for (const auto& [from, to] : targets_) {
      if (from < branch && to > branch) first = std::min(first, to);
    }
    return first;
  }

  [[nodiscard]] bool does_nothing_more(std::size_t at) const {
    while (at < statements_.size()) {
      const auto jump = targets_.find(at);
      if (jump == targets_.end() || jump->second <= at || !statements_[at].guard.empty()) {
        return false;
      }
      at = jump->second;
    }
    return true;
  }

 private:
  static bool ends(const ptx::Statement& statement) {
    return statement.mnemonic.starts_with("ret") || statement.mnemonic == "exit";
  }

  const std::vector<ptx::Statement>& statements_;
  std::map<std::size_t, std::size_t> targets_;
};

/// The names whose values may come from one load. A statement passes its values to its first
/// operand, so an address stands for the memory behind it.
class Dependents {
 public:
  Dependents(const ptx::Function& function, const ptx::Statement& load)
      : statements_(function.statements), jumps_(function), decided_(statements_.size()) {
    add(load.operands[0], load);
    for (std::size_t known = 0; known != names_.size();) {
      known = names_.size();
      for (std::size_t at = 0; at < statements_.size(); ++at) spread(at);
    }
  }

  [[nodiscard]] bool reach(const ptx::Statement& statement) const {
    if (statement.operands.empty()) return false;
    return decided_[&statement - statements_.data()] || names_.contains({statement.guard, 0}) ||
           hold_any(std::span(statement.operands).subspan(1), statement);
  }

 private:
  // Every call has a scope of its own, in which its parameters have the same names.
  static std::pair<std::string_view, unsigned> key(std::string_view name,
                                                   const ptx::Statement& statement) {
    return {name, name.starts_with('%') ? 0 : statement.scope};
  }

  [[nodiscard]] bool hold_any(std::span<const ptx::Operand> operands,
                              const ptx::Statement& statement) const {
    return std::ranges::any_of(operands, [&](const ptx::Operand& operand) {
      return names_.contains(key(operand.name, statement)) || hold_any(operand.elements, statement);
    });
  }

  void add(const ptx::Operand& operand, const ptx::Statement& statement) {
    if (!operand.name.empty()) names_.insert(key(operand.name, statement));
    for (const ptx::Operand& element : operand.elements) add(element, statement);
  }

  void spread(std::size_t at) {
    const ptx::Statement& statement = statements_[at];
    if (!statement.mnemonic.starts_with("bra")) {
      if (reach(statement)) add(statement.operands[0], statement);
    } else if (names_.contains({statement.guard, 0})) {
      for (std::size_t i = at, end = jumps_.meeting_point(at); i < end; ++i) decided_[i] = true;
    }
  }

  const std::vector<ptx::Statement>& statements_;
  const Jumps jumps_;
  std::vector<bool> decided_;  // whether a branch on such a value decides that it runs
  std::set<std::pair<std::string_view, unsigned>> names_;
};

}  // namespace

bool may_feed(const ptx::Function& function, const Instruction& load, const Instruction& store) {
  const auto is_here = [&](const Instruction& instruction) {
    return std::ranges::any_of(function.statements, [&](const ptx::Statement& statement) {
      return &statement == instruction.statement;
    });
  };
  return !is_here(load) || !is_here(store) ||
         Dependents(function, *load.statement).reach(*store.statement);
}

bool may_be_speculative(const MemoryAccess& access) {
  const ptx::Statement* statement = access.site.instruction->statement;
  if (access.object->kind != ObjectKind::variable || access.kind != AccessKind::load ||
      access.order != Order::weak || statement == nullptr || statement->operands.size() < 2) {
    return false;
  }
  const std::vector<ptx::Operand>& address = statement->operands[1].elements;
  return !address.empty() && !address[0].name.starts_with('%');
}

bool is_unused_part(const ptx::Function& function, const Instruction& load, unsigned byte,
                    unsigned size) {
  const ptx::Statement* statement = load.statement;
  if (statement == nullptr || !statement->mnemonic.starts_with("ld.") ||
      statement->operands[0].kind != ptx::Operand::Kind::vector) {
    return false;
  }
  const std::vector<ptx::Operand>& parts = statement->operands[0].elements;
  const std::string_view name = parts[byte * parts.size() / size].name;
  return std::ranges::none_of(function.statements, [&](const ptx::Statement& other) {
    return &other != statement && mentions(other.operands, name);
  });
}

std::vector<const ptx::Statement*> barriers_guarded_by(const ptx::Function& function,
                                                       const Instruction& branch) {
  std::vector<const ptx::Statement*> barriers;
  if (branch.statement == nullptr || std::ranges::none_of(function.statements, is_block_barrier)) {
    return barriers;
  }
  const Jumps jumps(function);
  const auto at = static_cast<std::size_t>(branch.statement - function.statements.data());
  const std::size_t end = jumps.meeting_point(at);
  if (jumps.does_nothing_more(end)) return barriers;
  for (std::size_t i = at, last = std::min(end, jumps.first_bypass(at)); i < last; ++i) {
    if (is_block_barrier(function.statements[i])) barriers.push_back(&function.statements[i]);
  }
  return barriers;
}

}  // namespace pmpp::simulator::races
