#include "grader/simulator/device/program.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "grader/simulator/device/address_map.hpp"
#include "grader/simulator/device/names.hpp"
#include "grader/simulator/device/state.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t reserved_shared_bytes = 288;
constexpr unsigned narrowest_shared_shift = 18;  // leaves room for a whole block's shared memory

std::string real_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored).string();
}

bool is_students_file(const std::string& path, const std::vector<std::string>& folders) {
  const std::string file = real_path(path);
  // A toolkit may be installed below the student's folder.
  if (between(file, "/targets/", "/include/").ends_with("-linux")) return false;
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    const std::string prefix = real_path(folder);
    return file == prefix || file.starts_with(prefix.ends_with('/') ? prefix : prefix + '/');
  });
}

/// Each build numbers its own strings and tables, so equal names prove nothing about those.
bool is_same_variable(const ptx::Variable& a, const ptx::Variable& b) {
  return a.space == b.space && a.size == b.size && a.initial == b.initial;
}

template <class Visit>
void visit_names(const std::vector<ptx::Operand>& operands, const Visit& visit) {
  for (const ptx::Operand& operand : operands) {
    if (!operand.name.empty() && operand.name[0] != '%') visit(operand.name);
    visit_names(operand.elements, visit);
  }
}

bool calls_through_pointer(const ptx::Statement& statement) {
  return statement.mnemonic.starts_with("call") &&
         std::ranges::any_of(statement.operands, [](const ptx::Operand& operand) {
           return operand.name.starts_with('%');
         });
}

std::size_t element_bytes(const ptx::Variable& variable) {
  return variable.type == Type::b8 ? 0 : size_of(variable.type);  // arrays are all bytes
}

}  // namespace

Program::Program(DeviceState& device, std::string text, const Program* twin)
    : device_(device), module_(ptx::parse(std::move(text))) {
  for (const auto& [number, path] : module_.files) {
    files_[number] = {path, is_students_file(path, device.settings.student_folders)};
  }
  for (const ptx::Function& function : module_.functions) {
    routines_[function.name] = {.source = &function, .program = this};
    for (const ptx::Variable& variable : function.variables) place_variable(variable, nullptr);
  }
  for (const ptx::Variable& variable : module_.variables) {
    const ptx::Variable*& known = variables_[variable.name];
    if (known == nullptr || known->is_extern) known = &variable;
    place_variable(variable, twin);
  }
  place_shared_variables();
  initialise_variables();
}

void Program::place_variable(const ptx::Variable& variable, const Program* twin) {
  if (variable.space != Space::global && variable.space != Space::constant) return;
  if (variable.is_extern) return;
  const ptx::Variable* other = twin != nullptr ? twin->find_variable(variable.name) : nullptr;
  if (other != nullptr && is_same_variable(variable, *other)) {
    objects_[&variable] = twin->object_of(*other);
    return;
  }
  Object* object = device_.memory.allocate(
      variable.size, variable.is_managed ? ObjectKind::managed : ObjectKind::variable);
  if (object == nullptr) {
    throw ptx::ParseError("there is no memory for `" + variable_name(variable.name) +
                          "`, which has " + std::to_string(variable.size) + " bytes");
  }
  object->space = variable.space;
  object->symbol = variable.name;
  object->name = variable_name(variable.name);
  object->element_bytes = element_bytes(variable);
  objects_[&variable] = object;
  own_variables_.push_back(&variable);
}

void Program::place_shared_variables() {
  std::vector<const ptx::Variable*> shared;
  const auto collect = [&](const std::vector<ptx::Variable>& variables) {
    for (const ptx::Variable& variable : variables) {
      if (variable.space == Space::shared) shared.push_back(&variable);
    }
  };
  collect(module_.variables);
  for (const ptx::Function& function : module_.functions) collect(function.variables);

  // Slot 0 is left for null pointers. Addresses stay positive as 32-bit integers.
  while ((shared.size() + 3) << shared_shift_ > std::uint64_t{1} << 31) --shared_shift_;
  if (shared_shift_ < narrowest_shared_shift) {
    throw ptx::ParseError("the PTX has more than 8,189 shared variables");
  }
  std::uint64_t slot = 0;
  const auto next_address = [&] {
    return shared_window + (++slot << shared_shift_) + (1 << (shared_shift_ - 2));
  };
  dynamic_shared_ = &device_.memory.describe(
      {.address = next_address(), .space = Space::shared, .kind = ObjectKind::dynamic_shared});
  if (contains(*module_.text, reserved_shared_register)) {
    reserved_shared_ = &device_.memory.describe({.address = next_address(),
                                                 .size = reserved_shared_bytes,
                                                 .space = Space::shared,
                                                 .kind = ObjectKind::internal,
                                                 .name = "the groups' scratch memory"});
  }
  for (const ptx::Variable* variable : shared) {
    objects_[variable] =
        variable->is_extern ? dynamic_shared_
                            : &device_.memory.describe({.address = next_address(),
                                                        .size = variable->size,
                                                        .space = Space::shared,
                                                        .kind = ObjectKind::variable,
                                                        .name = variable_name(variable->name),
                                                        .symbol = std::string(variable->name),
                                                        .element_bytes = element_bytes(*variable)});
  }
}

std::uint64_t Program::address_of(std::string_view symbol) {
  if (routines_.contains(symbol)) return device_.function_address(symbol);
  const ptx::Variable* variable = find_variable(symbol);
  const Object* object = variable != nullptr ? object_of(*variable) : nullptr;
  return object != nullptr ? object->address : 0;
}

void Program::initialise_variables() {
  for (const ptx::Variable* variable : own_variables_) {
    const Object& object = *object_of(*variable);
    if (object.freed) continue;
    if (is_initialised_) std::fill_n(object.data, object.size, std::byte{0});
    std::ranges::copy(variable->initial, object.data);
    for (const ptx::Relocation& relocation : variable->relocations) {
      const std::uint64_t value =
          (address_of(relocation.symbol) + relocation.addend) >> relocation.shift;
      std::memcpy(object.data + relocation.offset, &value, relocation.size);
    }
    device_.memory.mark(*object_of(*variable), 0, object.size, defined_value);
  }
  is_initialised_ = true;
}

Routine* Program::find_routine(std::string_view name) {
  const auto found = routines_.find(name);
  if (found == routines_.end()) return nullptr;
  const ptx::Function& own = *found->second.source;
  if (own.is_defined || own.is_kernel) return &found->second;
  // Each file lays out shared memory by itself, so another's function must not name any.
  for (const DeviceState::Module& module : device_.modules) {
    Program& other = *module.optimised;
    const auto theirs = other.routines_.find(name);
    if (theirs == other.routines_.end() || !theirs->second.source->is_defined) continue;
    const Footprint& needs = other.footprint(*theirs->second.source);
    if (needs.shared.empty() && needs.dynamic_shared_symbol.empty()) return &theirs->second;
  }
  return &found->second;
}

const ptx::Variable* Program::find_variable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : found->second;
}

Object* Program::object_of(const ptx::Variable& variable) const {
  const auto found = objects_.find(&variable);
  if (found != objects_.end()) return found->second;
  if (!variable.is_extern) return nullptr;
  for (const DeviceState::Module& module : device_.modules) {
    const ptx::Variable* defined = module.optimised->find_variable(variable.name);
    if (defined != nullptr && !defined->is_extern) return module.optimised->object_of(*defined);
  }
  return nullptr;
}

const Line* Program::line_of(const ptx::Function& function, int location) {
  if (location < 0) return device_.line({}, 0, false);
  const ptx::Location* chosen = &function.locations[location];
  constexpr int max_inlining_depth = 1000;
  for (int i = location, depth = 0; i >= 0 && depth < max_inlining_depth; ++depth) {
    const ptx::Location& candidate = function.locations[i];
    if (candidate.line != 0 && files_[candidate.file].is_students) {
      chosen = &candidate;
      break;
    }
    i = candidate.inlined_at;
  }
  const File& file = files_[chosen->file];
  return device_.line(file.path, chosen->line, file.is_students);
}

std::vector<const ptx::Function*> Program::reachable_from(const ptx::Function& kernel,
                                                          std::vector<const ptx::Variable*>& used) {
  std::vector<const ptx::Function*> functions{&kernel};
  std::unordered_set<std::string_view> seen{kernel.name};
  const auto visit = [&](std::string_view name) {
    if (!seen.insert(name).second) return;
    if (const ptx::Variable* variable = find_variable(name)) used.push_back(variable);
    const Routine* routine = find_routine(name);
    if (routine != nullptr && !routine->source->is_kernel) functions.push_back(routine->source);
  };
  bool follows_tables = false;
  for (std::size_t next = 0; next < functions.size();) {
    for (const ptx::Statement& statement : functions[next++]->statements) {
      visit_names(statement.operands, visit);
      if (follows_tables || !calls_through_pointer(statement)) continue;
      follows_tables = true;
      for (const ptx::Variable& table : module_.variables) {
        for (const ptx::Relocation& relocation : table.relocations) visit(relocation.symbol);
      }
    }
  }
  return functions;
}

const Footprint& Program::footprint(const ptx::Function& kernel) {
  const auto [place, is_new] = footprints_.try_emplace(&kernel);
  Footprint& footprint = place->second;
  if (!is_new) return footprint;

  std::vector<const ptx::Variable*> used;
  const std::vector<const ptx::Function*> functions = reachable_from(kernel, used);
  std::ranges::sort(used);
  for (const ptx::Function* function : functions) {
    for (const ptx::Variable& variable : function->variables) used.push_back(&variable);
  }
  for (const ptx::Variable* variable : used) {
    if (variable->space == Space::local) footprint.local_bytes += variable->size;
    if (variable->space != Space::shared) continue;
    if (variable->is_extern) {
      if (footprint.dynamic_shared_symbol.empty()) footprint.dynamic_shared_symbol = variable->name;
      continue;
    }
    const std::uint64_t offset = align_up(footprint.shared_bytes, variable->alignment);
    footprint.shared.emplace_back(object_of(*variable), offset);
    footprint.shared_bytes = offset + variable->size;
  }
  return footprint;
}

std::vector<KernelParameter> lay_out_parameters(const ptx::Function& kernel) {
  std::vector<KernelParameter> parameters;
  std::uint64_t end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    // Anything past the limit is refused at the launch; it only must not wrap around here.
    const std::uint64_t offset =
        align_up(std::min<std::uint64_t>(end, 1 << 30), parameter.alignment);
    const std::uint64_t size = std::min<std::uint64_t>(parameter.size, 1 << 30);
    parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(size)});
    end = offset + size;
  }
  return parameters;
}

}  // namespace pmpp::simulator
