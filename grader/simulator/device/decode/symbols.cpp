#include "grader/simulator/device/decode/symbols.hpp"

#include <algorithm>
#include <charconv>

#include "grader/simulator/device/program.hpp"

namespace pmpp::simulator {

Symbols::Symbols(const ptx::Function& function) : function_(function) {
  for (const ptx::Registers& registers : function.registers) {
    Table& table = registers.count == 0 ? registers_ : register_ranges_;
    table[{registers.name, registers.scope}] = &registers;
  }
  for (const auto* list : {&function.parameters, &function.results, &function.variables}) {
    for (const ptx::Variable& variable : *list) {
      variables_[{variable.name, variable.scope}] = &variable;
    }
  }
  for (const ptx::Label& label : function.labels) labels_[{label.name, label.scope}] = &label;
  lay_out_frame();
}

// Each scope's variables follow its parent's, so that the many calls of a function share one area.
void Symbols::lay_out_frame() {
  std::vector<std::vector<const ptx::Variable*>> by_scope(function_.scope_parents.size());
  for (const auto* list : {&function_.parameters, &function_.results, &function_.variables}) {
    if (function_.is_kernel && list == &function_.parameters) continue;
    for (const ptx::Variable& variable : *list) {
      if (variable.space != Space::local && variable.space != Space::parameter) continue;
      by_scope[variable.scope].push_back(&variable);
    }
  }
  std::vector<std::uint64_t> ends(by_scope.size());
  for (std::size_t scope = 0; scope < by_scope.size(); ++scope) {
    std::uint64_t end = ends[function_.scope_parents[scope]];
    for (const ptx::Variable* variable : by_scope[scope]) {
      const std::uint64_t offset = align_up(end, variable->alignment);
      extents_[variable] = {static_cast<std::uint32_t>(offset),
                            static_cast<std::uint32_t>(variable->size)};
      end = std::min(offset + variable->size, std::uint64_t{1} << 48);
    }
    ends[scope] = end;
    frame_bytes_ = std::max(frame_bytes_, align_up(end, 8));
  }
}

const void* Symbols::find(const Table& table, std::string_view name, unsigned scope) const {
  for (;; scope = function_.scope_parents[scope]) {
    if (const auto found = table.find({name, scope}); found != table.end()) return found->second;
    if (scope == 0) return nullptr;
  }
}

std::optional<Symbols::Register> Symbols::find_register(std::string_view name, unsigned scope) {
  const auto* declaration = static_cast<const ptx::Registers*>(find(registers_, name, scope));
  std::uint32_t index = 0;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  if (std::from_chars(name.begin() + digits, name.end(), index).ec == std::errc{}) {
    // The innermost range that is long enough, unless a single register hides it.
    for (unsigned from = scope;;) {
      const auto* range =
          static_cast<const ptx::Registers*>(find(register_ranges_, name.substr(0, digits), from));
      if (range == nullptr || (declaration != nullptr && declaration->scope >= range->scope)) break;
      if (index < range->count) declaration = range;
      if (index < range->count || range->scope == 0) break;
      from = function_.scope_parents[range->scope];
    }
  }
  if (declaration == nullptr) return std::nullopt;
  const auto key =
      static_cast<std::uint64_t>(declaration - function_.registers.data()) << 32 | index;
  const auto [place, is_new] = numbers_.try_emplace(key, register_names_.size());
  if (is_new) register_names_.push_back(name);
  return Register{place->second, declaration->type};
}

const ptx::Variable* Symbols::find_variable(std::string_view name, unsigned scope) const {
  return static_cast<const ptx::Variable*>(find(variables_, name, scope));
}

const ptx::Label* Symbols::find_label(std::string_view name, unsigned scope) const {
  return static_cast<const ptx::Label*>(find(labels_, name, scope));
}

std::optional<Extent> Symbols::extent_of(const ptx::Variable& variable) const {
  const auto found = extents_.find(&variable);
  return found == extents_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace pmpp::simulator
