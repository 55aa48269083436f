// Matches what each compiled file registers at start-up with its PTX.
#include <fmt/core.h>
#include <cstdlib>

#include <list>
#include <set>

#include "grader/simulator/runtime/runtime.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

struct Module {
  std::map<const void*, std::string> kernels;
  std::map<const void*, std::string> variables;
  std::vector<void*> managed_pointers;
  std::size_t number = 0;  // of the PTX in which its symbols are sought first
};

struct Modules {
  std::list<Module> registered;
  std::set<std::string> files_read;
  std::deque<std::size_t> unclaimed;  // numbers of loaded PTX
  std::string problem;                // why some PTX could not be loaded
};

Modules& modules() {
  static Modules& all = *new Modules;
  return all;
}

Module& module_of(api::Handle handle) {
  return *static_cast<Module*>(handle);
}

// PTX that cannot be read matters only if it is used, and is reported at that line.
void load_new_ptx() {
  Device& gpu = runtime().device;
  for (const SimulatedModule& files : gpu.settings().modules) {
    if (!modules().files_read.insert(files.ptx).second) continue;
    try {
      const std::string debug = files.debug_ptx.empty() ? "" : read_file(files.debug_ptx);
      // The differential tests hold the -G build's results to a GPU's too.
      const bool debug_only =
          !debug.empty() && std::getenv("PMPP_SIMULATOR_DEBUG_BUILD") != nullptr;
      modules().unclaimed.push_back(debug_only ? gpu.load(debug)
                                               : gpu.load(read_file(files.ptx), debug));
    } catch (const std::exception& error) {
      modules().problem = error.what();
    }
  }
}

template <class Symbol>
Symbol& require_loaded(Symbol* found, const std::string& symbol) {
  const std::string& problem = modules().problem;
  if (found != nullptr && problem.empty()) return *found;
  give_up("device-code", fmt::format("The simulator cannot load {}: {}.", demangle(symbol),
                                     problem.empty() ? "it is not in the PTX" : problem));
  throw Failure{Status::not_supported};
}

Object* variable_in(const Module& unit, const std::string& symbol) {
  return runtime().device.find_variable(symbol, unit.number);
}

Object& find_variable(const void* variable) {
  for (const Module& unit : modules().registered) {
    const auto found = unit.variables.find(variable);
    if (found == unit.variables.end()) continue;
    return require_loaded(variable_in(unit, found->second), found->second);
  }
  // Host code names a __managed__ variable by its own address.
  Object* object = object_near(variable);
  if (object != nullptr && object->kind == ObjectKind::managed && !object->symbol.empty())
    return *object;
  fail(
      Status::invalid_symbol,
      {.kind = "runtime-call",
       .cause = "not-a-symbol",
       .message = fmt::format("{} failed: its symbol is not a __constant__ or __device__ variable.",
                              host_thread().call),
       .advice =
           "Pass the variable itself: no &, no quotes, no offset, and not through a pointer."});
}

}  // namespace

const Kernel& find_kernel(const void* kernel) {
  for (const Module& unit : modules().registered) {
    const auto found = unit.kernels.find(kernel);
    if (found == unit.kernels.end()) continue;
    return require_loaded(runtime().device.find_kernel(found->second, unit.number), found->second);
  }
  throw Failure{Status::invalid_handle};
}

const Object* variable_standing_at(const void* address) {
  for (const Module& unit : modules().registered) {
    for (const auto& [stand_in, symbol] : unit.variables) {
      const Object* object = variable_in(unit, symbol);
      const auto offset =
          reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stand_in);
      if (object != nullptr && offset < object->size) return object;
    }
  }
  return nullptr;
}

api::Handle api::begin_module() {
  return &modules().registered.emplace_back();
}

void api::add_kernel(Handle module, const void* kernel, const char* symbol) {
  module_of(module).kernels[kernel] = symbol;
}

void api::add_variable(Handle module, void* variable, const char* symbol, bool managed) {
  module_of(module).variables[variable] = symbol;
  if (managed) module_of(module).managed_pointers.push_back(variable);
}

// Files register in the order in which they were linked, which is that of the settings. That tells
// apart static kernels of the same name. Files whose device code was linked register as one.
void api::load_module(Handle module) {
  Module& unit = module_of(module);
  load_new_ptx();
  if (std::deque<std::size_t>& unclaimed = modules().unclaimed; !unclaimed.empty()) {
    unit.number = unclaimed.front();
    unclaimed.pop_front();
  }
  for (void* pointer : unit.managed_pointers)
    *static_cast<void**>(pointer) = variable_address(pointer);
}

void api::remove_module(Handle module) {
  if (runtime().device.settings().is_whole_program)
    return;  // it is ending, but its destructors may still launch
  modules().registered.remove_if([&](const Module& unit) { return &unit == module; });
  runtime().lines.forget();
}

size_t api::variable_bytes(const void* variable) {
  return find_variable(variable).size;
}

void* api::variable_address(const void* variable, size_t offset) {
  const Object& object = find_variable(variable);
  require(offset <= object.size);
  return reinterpret_cast<void*>(object.address + offset);
}

}  // namespace pmpp::simulator
