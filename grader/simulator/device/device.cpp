#include "grader/simulator/device/device.hpp"

#include <algorithm>
#include <cstdio>

#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/names.hpp"
#include "grader/simulator/device/state.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t grid_barrier_bytes = 64;

Kernel describe_kernel(DeviceState::Module& module, const ptx::Function& function) {
  const Footprint& footprint = module.optimised->footprint(function);
  const Routine* debug = module.debug ? module.debug->find_routine(function.name) : nullptr;
  Kernel kernel{
      .symbol = std::string(function.name),
      .name = function_name(function.name),
      .parameters = lay_out_parameters(function),
      .static_shared_bytes = footprint.shared_bytes,
      .local_bytes = footprint.local_bytes,
      .max_threads = function.max_threads,
      .required_threads = function.required_threads,
      .line = module.optimised->line_of(function, function.locations.empty() ? -1 : 0),
      .program = module.optimised.get(),
      .debug_program = debug != nullptr && debug->source->is_defined ? module.debug.get() : nullptr,
  };
  if (kernel.debug_program != nullptr) kernel.debug_module = &kernel.debug_program->module();
  if (!kernel.parameters.empty()) {
    kernel.parameter_bytes = kernel.parameters.back().offset + kernel.parameters.back().size;
  }
  return kernel;
}

/// What `find` gives for the preferred module, or else for the first in which it finds anything.
template <class Find>
auto search(std::deque<DeviceState::Module>& modules, std::size_t preferred, const Find& find) {
  auto* found = preferred < modules.size() ? find(modules[preferred]) : nullptr;
  for (auto module = modules.begin(); found == nullptr && module != modules.end(); ++module) {
    found = find(*module);
  }
  return found;
}

void announce(DeviceState& device, const HostCall& call, HostAccess access) {
  access.is_compared = call.is_compared;
  access.order = &call.order;
  access.where = call.where;
  for (const auto& observer : device.observers) observer->host_access(access);
}

}  // namespace

Device::Device() : state_(std::make_unique<DeviceState>()) {
  Object* parameters = state_->memory.allocate(max_parameter_bytes, ObjectKind::internal);
  state_->grid_barrier = state_->memory.allocate(grid_barrier_bytes, ObjectKind::internal);
  if (parameters != nullptr && state_->grid_barrier != nullptr) {
    parameters->space = Space::parameter;
    parameters->name = "the kernel's parameters";
    state_->parameters = parameters;
    state_->grid_barrier->name = "the grid's barrier";
  }
  state_->printer = [](std::string_view text, bool is_error) {
    std::fwrite(text.data(), 1, text.size(), is_error ? stderr : stdout);
  };
}

Device::~Device() = default;

void Device::begin(const SimulationSettings& settings) {
  state_->settings = settings;
  state_->report = {};
  state_->rehearsed_instructions = 0;
  state_->drop_observers();
}

void Device::add_observer(std::unique_ptr<Observer> observer) {
  const Observer::Needs needs = observer->needs();
  if (needs.instructions) state_->instruction_observers.push_back(observer.get());
  state_->tracks_undefined |= needs.undefined_values;
  state_->memory.track_undefined(state_->tracks_undefined);
  state_->observers.push_back(std::move(observer));
}

void Device::finish() {
  for (const auto& observer : state_->observers) observer->finish();
  state_->drop_observers();
}

SimulationReport& Device::report() {
  return state_->report;
}

const SimulationSettings& Device::settings() const {
  return state_->settings;
}

std::size_t Device::load(std::string ptx, std::string debug_ptx) {
  DeviceState::Module module{std::make_unique<Program>(*state_, std::move(ptx), nullptr)};
  if (!debug_ptx.empty()) {
    module.debug = std::make_unique<Program>(*state_, std::move(debug_ptx), module.optimised.get());
  }
  state_->modules.push_back(std::move(module));
  return state_->modules.size() - 1;
}

const Kernel* Device::find_kernel(std::string_view symbol, std::size_t preferred) {
  return search(state_->modules, preferred, [&](DeviceState::Module& module) -> const Kernel* {
    if (const auto known = module.kernels.find(symbol); known != module.kernels.end()) {
      return &known->second;
    }
    const Routine* routine = module.optimised->find_routine(symbol);
    if (routine == nullptr || !routine->source->is_kernel || !routine->source->is_defined) {
      return nullptr;
    }
    return &(module.kernels[std::string(symbol)] = describe_kernel(module, *routine->source));
  });
}

Object* Device::find_variable(std::string_view symbol, std::size_t preferred) {
  return search(state_->modules, preferred, [&](DeviceState::Module& module) -> Object* {
    const ptx::Variable* variable = module.optimised->find_variable(symbol);
    if (variable == nullptr || variable->space == Space::shared) return nullptr;
    return module.optimised->object_of(*variable);
  });
}

void Device::reset_variables() {
  for (const DeviceState::Module& module : state_->modules) {
    module.optimised->initialise_variables();
    if (module.debug) module.debug->initialise_variables();
  }
}

Memory& Device::memory() {
  return state_->memory;
}

void Device::write(Object& to, std::uint64_t offset, const void* from, std::uint64_t size,
                   const HostCall& call) {
  if (size == 0) return;
  announce(*state_, call, {HostAccess::Kind::write, &to, offset, size});
  std::memmove(to.data + offset, from, size);
  state_->memory.mark(to, offset, size, defined_value);
}

void Device::read(void* to, const Object& from, std::uint64_t offset, std::uint64_t size,
                  const HostCall& call) {
  if (size == 0) return;
  announce(*state_, call, {HostAccess::Kind::read, &from, offset, size, true});
  std::memmove(to, from.data + offset, size);
}

void Device::copy(Object& to, std::uint64_t to_offset, const Object& from,
                  std::uint64_t from_offset, std::uint64_t size, const HostCall& call) {
  if (size == 0) return;
  announce(*state_, call,
           {HostAccess::Kind::read, &from, from_offset, size, to.is_host_accessible()});
  announce(*state_, call, {HostAccess::Kind::write, &to, to_offset, size});
  std::memmove(to.data + to_offset, from.data + from_offset, size);
  if (from.shadow.empty() || to.is_host_accessible()) {
    state_->memory.mark(to, to_offset, size, defined_value);
  } else {
    to.shadow.resize(to.size, defined_value);
    std::memmove(&to.shadow[to_offset], &from.shadow[from_offset], size * sizeof(OriginId));
  }
}

void Device::fill(Object& to, std::uint64_t offset, std::uint8_t value, std::uint64_t size,
                  const HostCall& call) {
  if (size == 0) return;
  announce(*state_, call, {HostAccess::Kind::fill, &to, offset, size});
  std::memset(to.data + offset, value, size);
  state_->memory.mark(to, offset, size, defined_value);
}

void Device::release(Object& object, const HostCall& call) {
  announce(*state_, call, {HostAccess::Kind::release, &object, 0, object.size});
  object.freed_at = call.where;
  state_->memory.release(object);
}

Outcome Device::launch(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  DeviceState& device = *state_;
  if (device.settings.examine_debug && !device.observers.empty() &&
      kernel.debug_program != nullptr && kernel.line->is_students) {
    const std::uint64_t heap_bytes = device.heap_bytes;
    device.memory.take_snapshot();
    run_grid(device, launch, nullptr);
    device.memory.roll_back();
    device.heap_bytes = heap_bytes;
  }
  device.report.launches.push_back({kernel.name, kernel.symbol, launch.grid, launch.block,
                                    kernel.static_shared_bytes + launch.dynamic_shared_bytes});
  return run_grid(device, launch, &device.report.launches.back());
}

void Device::set_printer(Printer printer) {
  state_->printer = std::move(printer);
}

void Device::set_heap_limit(std::uint64_t bytes) {
  state_->heap_limit = bytes;
}

const Origin& Device::origin(OriginId id) const {
  return state_->origins[id];
}

Finding finding_at(const Launch& launch, const Site& site) {
  const unsigned lane = site.lanes != 0 ? first_lane(site.lanes) : 0;
  return {.where = site.line->where,
          .kernel = launch.kernel->name,
          .block = site.block->index,
          .thread = thread_index(launch.block, site.warp * warp_size + lane)};
}

}  // namespace pmpp::simulator
