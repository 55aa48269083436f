#include "grader/simulator/observers/counts/ledger.hpp"

#include <algorithm>
#include <tuple>

namespace pmpp::simulator {

void Ledger::add(CounterName name, std::uint64_t amount) const {
  if (amount == 0) return;
  const std::string key(name.counter.name);
  record_.counts[key] += amount;
  if (name.counter.level >= CounterLevel::line && line_ != nullptr && line_->is_students) {
    line_counts()[key] += amount;
  }
  if (name.counter.level == CounterLevel::argument && object_ != nullptr &&
      object_->kind == ObjectKind::argument) {
    record_.arguments[object_->name][key] += amount;
  }
}

// Lines are kept in the order of the source.
Counts& Ledger::line_counts() const {
  const auto order = [](const SourceLine& where) { return std::tie(where.file, where.line); };
  std::vector<LineCounts>& lines = record_.lines;
  auto found = std::ranges::partition_point(
      lines, [&](const LineCounts& line) { return order(line.where) < order(line_->where); });
  if (found == lines.end() || order(found->where) != order(line_->where)) {
    found = lines.insert(found, {line_->where, {}});
  }
  return found->counts;
}

}  // namespace pmpp::simulator
