// The part of FunctionBuilder that turns PTX operands into registers and literals.
#include <algorithm>

#include "grader/simulator/device/address_map.hpp"
#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/names.hpp"
#include "grader/simulator/device/state.hpp"

namespace pmpp::simulator {
namespace {

std::uint8_t lane_bytes(Type type) {
  if (type == Type::b128) throw Unsupported{"128-bit registers"};
  return type == Type::pred ? 0 : size_of(type) == 8 ? 8 : 4;
}

Operand register_operand(const Symbols::Register& found, Type used_as) {
  if ((found.type == Type::pred) != (used_as == Type::pred)) {
    throw Unsupported{"a register of the wrong type"};
  }
  return {.offset = found.number, .lane_bytes = lane_bytes(found.type)};
}

[[noreturn]] void unknown(std::string_view name) {
  throw Unsupported{"`" + variable_name(name) + "` is not known"};
}

}  // namespace

Operand FunctionBuilder::temporary(Type type) {
  return {.offset = symbols_.new_register(), .lane_bytes = lane_bytes(type)};
}

Operand FunctionBuilder::computed(Instruction instruction, std::vector<Operand> sources,
                                  Type type) {
  const Operand result = temporary(type);
  instruction.is_implied = true;
  drafts_.push_back({instruction, std::move(sources), {result}});
  return result;
}

Operand FunctionBuilder::carry() {
  if (!carry_) carry_ = temporary(Type::pred);
  return *carry_;
}

Operand FunctionBuilder::literal(std::uint64_t bits, Type type) {
  if (type == Type::pred) bits = bits != 0 ? all_lanes : 0;
  const unsigned width = lane_bytes(type) == 8 ? 8 : 4;
  std::vector<Slot>& pool = routine_.literals;
  const auto [place, is_new] = literals_.try_emplace({bits, width}, pool.size() * sizeof(Slot));
  if (is_new) {
    pool.resize(pool.size() + width / 4);
    auto* bytes = reinterpret_cast<std::byte*>(pool.data()) + place->second;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      std::memcpy(bytes + lane * width, &bits, width);
  }
  return {place->second, Operand::literals, lane_bytes(type)};
}

Operand FunctionBuilder::source(const ptx::Operand& operand, Type type) {
  using Kind = ptx::Operand::Kind;
  if (operand.kind == Kind::integer || operand.kind == Kind::float32 ||
      operand.kind == Kind::float64) {
    return literal(ptx::literal_bits(operand, type), type);
  }
  if (operand.kind != Kind::name) throw Unsupported{"an operand of the wrong shape"};
  if (const auto found = symbols_.find_register(operand.name, scope_)) {
    if (operand.value != 0) throw Unsupported{"a register with an offset"};
    Operand result = register_operand(*found, type);
    result.negated = operand.negated;
    if (result.lane_bytes == lane_bytes(type)) return result;
    return computed(resize_register(result.lane_bytes, false), {result}, type);
  }
  if (type == Type::pred) unknown(operand.name);
  if (operand.name == reserved_shared_register) {
    return literal(routine_.program->reserved_shared()->address - shared_window, type);
  }
  if (const auto special = read_special_register(operand.name, lane_bytes(type))) {
    return computed(*special, {}, type);
  }
  return symbol_address(operand, type);
}

// A name stands for its address in its own space.
Operand FunctionBuilder::symbol_address(const ptx::Operand& operand, Type type) {
  Program& program = *routine_.program;
  const ptx::Variable* variable = find_variable(operand.name);
  const Object* object = variable != nullptr ? program.object_of(*variable) : nullptr;
  if (object != nullptr && object->space == Space::shared) {
    return literal(object->address - shared_window + operand.value, type);
  }
  if (variable == nullptr && program.find_routine(operand.name) == nullptr) unknown(operand.name);
  if (lane_bytes(type) != 8) throw Unsupported{"a 32-bit address outside shared memory"};
  if (variable == nullptr) return literal(device_.function_address(operand.name), type);
  if (object != nullptr) return literal(object->address + operand.value, type);
  if (const auto parameter = kernel_parameter(operand.name)) {
    return literal(device_.parameters->address + parameter->offset + operand.value, type);
  }
  const auto extent = symbols_.extent_of(*variable);
  if (!extent) unknown(operand.name);
  const std::uint64_t address = LocalAddress::make(0, local_object(*variable), extent->offset);
  return computed(take_local_address(address + operand.value), {}, type);
}

Operand FunctionBuilder::destination(const ptx::Operand& operand, Type type) {
  if (operand.kind != ptx::Operand::Kind::name) throw Unsupported{"an operand of the wrong shape"};
  if (operand.name == "_") return temporary(type);
  const auto found = symbols_.find_register(operand.name, scope_);
  if (!found) unknown(operand.name);
  const Operand result = register_operand(*found, type);
  if (result.lane_bytes == lane_bytes(type)) return result;
  const Operand written = temporary(type);
  afterwards_.push_back(
      {resize_register(written.lane_bytes, is_signed(type)), {written}, {result}});
  afterwards_.back().instruction.is_implied = true;
  return written;
}

std::optional<Type> FunctionBuilder::register_type(std::string_view name) {
  const auto found = symbols_.find_register(name, scope_);
  return found ? std::optional(found->type) : std::nullopt;
}

const ptx::Label& FunctionBuilder::label(std::string_view name, unsigned scope) const {
  const ptx::Label* found = symbols_.find_label(name, scope);
  if (found == nullptr) unknown(name);
  return *found;
}

const ptx::Variable* FunctionBuilder::find_variable(std::string_view name) const {
  const ptx::Variable* variable = symbols_.find_variable(name, scope_);
  return variable != nullptr ? variable : routine_.program->find_variable(name);
}

bool FunctionBuilder::is_shared_variable(std::string_view name) const {
  const ptx::Variable* variable = find_variable(name);
  return variable != nullptr && variable->space == Space::shared;
}

std::optional<Extent> FunctionBuilder::frame_variable(std::string_view name) const {
  const ptx::Variable* variable = symbols_.find_variable(name, scope_);
  return variable != nullptr ? symbols_.extent_of(*variable) : std::nullopt;
}

std::optional<Extent> FunctionBuilder::kernel_parameter(std::string_view name) const {
  const ptx::Variable* variable = symbols_.find_variable(name, scope_);
  for (std::size_t i = 0; i < kernel_parameters_.size(); ++i) {
    if (variable != &function_.parameters[i]) continue;
    return Extent{kernel_parameters_[i].offset, kernel_parameters_[i].size};
  }
  return std::nullopt;
}

std::uint64_t FunctionBuilder::local_object(const ptx::Variable& variable) {
  if (const auto known = local_objects_.find(&variable); known != local_objects_.end()) {
    return known->second;
  }
  if (routine_.locals.size() == LocalAddress::max_variables) {
    throw Unsupported{"more than 4,096 local variables in one function"};
  }
  routine_.locals.push_back(
      &device_.memory.describe({.size = variable.size,
                                .space = Space::local,
                                .kind = ObjectKind::variable,
                                .packed_offset = symbols_.extent_of(variable)->offset,
                                .symbol = std::string(variable.name)}));
  return local_objects_[&variable] = routine_.locals.size() - 1;
}

void FunctionBuilder::split_depot() {
  const auto depot = std::ranges::find_if(function_.variables, [](const ptx::Variable& variable) {
    return variable.space == Space::local && variable.name.starts_with("__local_depot");
  });
  if (depot == function_.variables.end()) return;
  const std::uint64_t depot_index = local_object(*depot);
  for (const auto& observer : device_.observers) {
    for (LocalVariable& variable :
         observer->local_variables(routine_.program->module(), function_)) {
      if (std::uint64_t{variable.offset} + variable.size > depot->size) continue;
      if (routine_.locals.size() == LocalAddress::max_variables / 2) return;
      depot_variables_.push_back(
          {{variable.offset, variable.size},
           (routine_.locals.size() - depot_index) << LocalAddress::variable_shift});
      routine_.locals.push_back(&device_.memory.describe(
          {.size = variable.size,
           .space = Space::local,
           .kind = ObjectKind::variable,
           .packed_offset = symbols_.extent_of(*depot)->offset + variable.offset,
           .name = std::move(variable.name),
           .element_bytes = variable.element_bytes}));
    }
  }
}

// Rewrites `add d, %SP, c` and `[%SP+c]` to give an address in the variable that holds c.
std::optional<ptx::Statement> FunctionBuilder::retarget_to_variable(
    const ptx::Statement& statement) const {
  if (depot_variables_.empty()) return std::nullopt;
  const auto is_depot = [](const ptx::Operand& operand) {
    return operand.name == "%SP" || operand.name == "%SPL";
  };
  ptx::Statement copy = statement;
  std::uint64_t* offset = nullptr;
  if (copy.mnemonic.starts_with("add.") && copy.operands.size() == 3 &&
      is_depot(copy.operands[1]) && copy.operands[2].kind == ptx::Operand::Kind::integer) {
    offset = &copy.operands[2].value;
  }
  for (ptx::Operand& operand : copy.operands) {
    if (operand.kind == ptx::Operand::Kind::address && operand.elements.size() == 1 &&
        is_depot(operand.elements[0])) {
      offset = &operand.elements[0].value;
    }
  }
  if (offset == nullptr) return std::nullopt;
  for (const DepotVariable& variable : depot_variables_) {
    if (*offset - variable.extent.offset >= variable.extent.size) continue;
    *offset += variable.distance;
    return copy;
  }
  return std::nullopt;
}

}  // namespace pmpp::simulator
