#include "grader/simulator/observers/names/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "grader/simulator/observers/names/debug_info.hpp"

namespace pmpp::simulator {
namespace {

using Kind = DataType::Kind;
constexpr std::uint32_t pointer_bytes = 8;
constexpr std::uint64_t largest_type = std::uint64_t{1} << 32;

std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// "[16][3]" for an element's number. Before the start, the subscripts nearest to zero are the
/// likeliest: [0][-1] and not [-1][15].
std::string subscripts(std::int64_t index, const std::vector<std::uint64_t>& counts) {
  std::string text;
  for (std::size_t dimension = counts.size(); dimension-- > 1;) {
    const auto count = std::max<std::int64_t>(counts[dimension] % largest_type, 1);
    const std::int64_t outer = floor_divide(index < 0 ? index + (count - 1) / 2 : index, count);
    text.insert(0, fmt::format("[{}]", index - outer * count));
    index = outer;
  }
  return fmt::format("[{}]{}", index, text);
}

/// Extends `path` to the innermost part of a value that holds `size` bytes at `offset`, and gives
/// that part's type.
DataType descend(const DebugInfo& info, TypeId id, std::uint64_t offset, std::uint64_t size,
                 std::string& path) {
  constexpr unsigned deepest = 16;
  DataType type = info.type(id);
  for (unsigned depth = 0; depth < deepest; ++depth) {
    if (type.kind == Kind::array) {
      DataType element = info.type(type.element);
      if (element.size == 0) break;
      path += subscripts(static_cast<std::int64_t>(offset / element.size), type.counts);
      offset %= element.size;
      type = std::move(element);
      continue;
    }
    const auto member = std::ranges::find_if(type.members, [&](const Declaration& candidate) {
      return offset >= candidate.offset &&
             offset + size - candidate.offset <= info.type(candidate.type).size;
    });
    if (member == type.members.end()) break;
    // Names such as __half's __x are a library's own.
    if (!member->name.empty() && !member->name.starts_with("__")) path += '.' + member->name;
    offset -= member->offset;
    type = info.type(member->type);
  }
  return type;
}

void set_element(ObjectView& view, const DebugInfo& info, TypeId id) {
  DataType type = info.type(id);
  if (type.kind == Kind::array) {
    view.counts.insert(view.counts.end(), type.counts.begin(), type.counts.end());
    id = type.element;
    type = info.type(id);
  }
  view.info = &info;
  view.element_type = id;
  view.element_bytes = type.size < largest_type ? type.size : 0;
  view.is_record = type.kind == Kind::record;
}

std::uint64_t pointer_at(const Launch& launch, std::uint32_t position) {
  std::uint64_t value = 0;
  std::memcpy(&value, launch.parameters.data() + position, pointer_bytes);
  return value;
}

/// The variables of a function's depot. A pointer is left out: nvcc may give the place that it
/// points to as its own.
std::vector<Declaration> locals_of(const DebugInfo& info, const ptx::Function& function) {
  const auto depot = std::ranges::find(function.variables, Space::local, &ptx::Variable::space);
  if (depot == function.variables.end()) return {};
  std::vector<Declaration> locals = info.variables_at(depot->name);
  std::erase_if(locals, [&](const Declaration& local) {
    const DataType type = info.type(local.type);
    return type.kind == Kind::pointer || type.size == 0 || type.size > depot->size ||
           local.offset > depot->size - type.size;
  });
  return locals;
}

Declaration find_local(const DebugInfo& info, const ptx::Module& module, const Object& object) {
  for (const ptx::Function& function : module.functions) {
    for (Declaration& local : locals_of(info, function)) {
      if (local.name == object.name && info.type(local.type).size == object.size) return local;
    }
  }
  return {};
}

}  // namespace

std::string ObjectView::element(std::int64_t offset, std::uint32_t size) const {
  if (name.empty()) return {};
  offset -= start;
  if (element_bytes == 0) return fmt::format("{} (byte {})", name, offset);
  const auto stride = static_cast<std::int64_t>(element_bytes);
  const std::int64_t index = floor_divide(offset, stride);
  std::string path = name;
  if (!counts.empty() || index != 0) path += subscripts(index, counts);
  if (info != nullptr) descend(*info, element_type, offset - index * stride, size, path);
  return path;
}

Names::Names() = default;
Names::~Names() = default;

void Names::enter(const Launch& launch, const Memory& memory) {
  latest_ = launch.kernel;
  std::vector<const Object*> seen;
  for (std::uint32_t at = 0; at + pointer_bytes <= launch.parameters.size(); at += pointer_bytes) {
    const std::uint64_t address = pointer_at(launch, at);
    const Object* object = memory.find(address);
    if (object == nullptr) continue;
    std::vector<Use>& uses = uses_[object->id];
    if (std::ranges::find(seen, object) == seen.end()) {
      std::erase_if(uses, [&](const Use& use) { return use.kernel == launch.kernel; });
      seen.push_back(object);
    }
    uses.push_back({launch.kernel, at, static_cast<std::int64_t>(address - object->address)});
  }
}

const DebugInfo* Names::info(const ptx::Module* module) {
  if (module == nullptr) return nullptr;
  std::unique_ptr<DebugInfo>& known = infos_[module];
  if (!known) known = std::make_unique<DebugInfo>(*module);
  return known.get();
}

ObjectView Names::view_of_pointer(const Kernel& kernel, std::uint32_t position) {
  const DebugInfo* debug = info(kernel.debug_module);
  if (debug == nullptr) return {};
  const std::vector<Declaration> declared = debug->parameters(kernel.symbol);
  if (declared.size() != kernel.parameters.size()) return {};
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const std::uint32_t offset = position - kernel.parameters[i].offset;
    if (offset >= kernel.parameters[i].size || declared[i].name.empty()) continue;
    ObjectView view{.name = declared[i].name, .counts = {0}};
    const DataType pointer = descend(*debug, declared[i].type, offset, pointer_bytes, view.name);
    if (pointer.kind != Kind::pointer) break;
    set_element(view, *debug, pointer.element);
    return view;
  }
  return {};
}

ObjectView Names::view_of_allocation(const Object& object, std::int64_t offset,
                                     const Kernel* kernel) {
  const auto found = uses_.find(object.id);
  if (found == uses_.end()) return {};
  // Of this kernel's pointers into the object, the last one at or before the access.
  const auto fitness = [&](const Use& use) {
    return std::tuple(use.kernel == kernel, use.kernel == found->second.back().kernel,
                      use.start <= offset, use.start <= offset ? use.start : -use.start);
  };
  const Use& use = *std::ranges::max_element(found->second, {}, fitness);
  ObjectView view = view_of_pointer(*use.kernel, use.position);
  if (!view.name.empty()) view.start = use.start;
  return view;
}

ObjectView Names::view_of_variable(const Object& object, const Kernel* kernel) {
  ObjectView view{.name = object.name};
  const DebugInfo* debug = kernel == nullptr ? nullptr : info(kernel->debug_module);
  if (debug == nullptr) return view;
  Declaration declared;
  if (object.space == Space::local) {
    declared = find_local(*debug, *kernel->debug_module, object);
  } else if (const auto all = debug->variables_at(object.symbol); !all.empty()) {
    declared = all.front();
  }
  // nvcc gives a variable inside a namespace its mangled name.
  if (!declared.name.empty() && !declared.name.starts_with("_Z")) view.name = declared.name;
  set_element(view, *debug, declared.type);
  return view;
}

ObjectView Names::view(const Object& object, std::int64_t offset, const Kernel* kernel) {
  ObjectView view;
  if (object.kind == ObjectKind::argument) {
    view.name = object.name;
  } else if (object.kind == ObjectKind::variable || object.kind == ObjectKind::dynamic_shared ||
             !object.symbol.empty()) {
    view = view_of_variable(object, kernel == nullptr ? latest_ : kernel);
  } else {
    view = view_of_allocation(object, offset, kernel);
  }
  if (view.element_bytes == 0 && object.element_bytes != 0) {
    view.element_bytes = object.element_bytes;
    if (object.kind == ObjectKind::argument || object.size != object.element_bytes) {
      view.counts = {0};
    }
  }
  if (view.element_bytes != 0 && !view.counts.empty() && view.counts[0] == 0) {
    std::uint64_t count =
        std::max<std::int64_t>(static_cast<std::int64_t>(object.size) - view.start, 0);
    for (const std::uint64_t inner : view.counts) count /= std::max<std::uint64_t>(inner, 1);
    view.counts[0] = count / view.element_bytes;
  }
  return view;
}

ObjectView Names::view_of_stray(std::uint64_t address, const Launch& launch) {
  ObjectView best;
  std::uint64_t least_distance = std::uint64_t{1} << 30;
  for (std::uint32_t at = 0; at + pointer_bytes <= launch.parameters.size(); at += pointer_bytes) {
    const std::uint64_t pointer = pointer_at(launch, at);
    if (address - pointer >= least_distance) continue;
    ObjectView view = view_of_pointer(*launch.kernel, at);
    if (view.name.empty()) continue;
    least_distance = address - pointer;
    best = std::move(view);
    best.start = static_cast<std::int64_t>(pointer);
  }
  return best;
}

std::vector<LocalVariable> Names::local_variables(const ptx::Module& module,
                                                  const ptx::Function& function) {
  const auto has_entries = [](const ptx::Section& part) { return part.name == ".debug_info"; };
  if (std::ranges::none_of(module.sections, has_entries)) return {};
  const DebugInfo& debug = *info(&module);
  std::map<std::uint64_t, LocalVariable> by_offset;
  for (const Declaration& local : locals_of(debug, function)) {
    const auto size = static_cast<std::uint32_t>(debug.type(local.type).size);
    LocalVariable& variable = by_offset[local.offset];
    if (size > variable.size)
      variable = {local.name, static_cast<std::uint32_t>(local.offset), size};
  }
  std::vector<LocalVariable> variables;
  for (auto& [offset, variable] : by_offset) {
    // Variables that overlap are one, as far as bounds go.
    if (!variables.empty() && offset < variables.back().offset + variables.back().size) {
      LocalVariable& outer = variables.back();
      outer.size = std::max(outer.size, variable.offset + variable.size - outer.offset);
    } else {
      variables.push_back(std::move(variable));
    }
  }
  return variables;
}

std::string Names::register_variable(const Kernel& kernel, const ptx::Function& function,
                                     std::string_view name) {
  const DebugInfo* debug = info(kernel.debug_module);
  // Where paths meet, the value is moved once or twice before it reaches the variable's register.
  for (unsigned moves = 0; debug != nullptr && moves < 4; ++moves) {
    std::string variable = debug->variable_in(function.name, name).name;
    if (!variable.empty()) return variable;
    const auto move = std::ranges::find_if(function.statements, [&](const ptx::Statement& next) {
      return next.mnemonic.starts_with("mov.") && next.operands.size() == 2 &&
             next.operands[1].name == name;
    });
    if (move == function.statements.end()) break;
    name = move->operands[0].name;
  }
  return {};
}

std::string subject(const ObjectView& view, const Object& object) {
  if (!view.name.empty()) return '`' + view.name + '`';
  if (object.space == Space::shared) return "shared memory";
  if (object.space == Space::local) return "a local variable";
  return object.kind == ObjectKind::heap ? "a block from malloc" : "a block of device memory";
}

}  // namespace pmpp::simulator
