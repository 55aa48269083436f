#include "grader/simulator/device/execute/grid.hpp"

#include <algorithm>
#include <cfenv>

#include "grader/simulator/device/address_map.hpp"
#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/simulator/device/names.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t max_frame_bytes = std::uint64_t{2} << 30;
constexpr std::uint64_t max_shared_bytes = 1 << 20;
constexpr std::uint64_t max_threads = 1024;
/// In one report. Rehearsals are an extra, and must not make a large program ten times slower.
constexpr std::uint64_t rehearsal_limit = 40'000'000;

/// The program's host code may have changed the rounding mode, or turned on flushing to zero.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t saved_{};
};

Finding launch_finding(const Launch& launch, std::string kind, std::string message) {
  return {.kind = std::move(kind),
          .where = launch.kernel->line->where,
          .message = std::move(message),
          .kernel = launch.kernel->name};
}

[[noreturn]] void refuse(const Launch& launch, const std::string& what) {
  throw Stop{Outcome::unsupported,
             launch_finding(launch, "unsupported", "The simulator does not support " + what + ".")};
}

void prepare_threads(Grid& grid) {
  const Index3& size = grid.launch.block;
  const std::uint64_t threads = std::uint64_t{size[0]} * size[1] * size[2];
  if (threads == 0 || threads > max_threads) refuse(grid.launch, "a block of this size");
  grid.threads = static_cast<unsigned>(threads);
  for (unsigned thread = 0; thread < align_up(threads, warp_size); ++thread) {
    const Index3 index = thread_index(size, thread);
    for (unsigned axis = 0; axis < 3; ++axis) grid.thread_indices[axis].push_back(index[axis]);
  }
}

void prepare_parameters(Grid& grid) {
  DeviceState& device = grid.device;
  const Launch& launch = grid.launch;
  if (device.parameters == nullptr) refuse(launch, "running with so little address space");
  if (std::max<std::size_t>(launch.parameters.size(), launch.kernel->parameter_bytes) >
      max_parameter_bytes) {
    refuse(launch, "more than 32 KiB of kernel parameters");
  }
  std::ranges::copy(launch.parameters, device.parameters->data);
  device.parameters->size = launch.kernel->parameter_bytes;
  std::fill_n(device.grid_barrier->data, device.grid_barrier->size, std::byte{0});
}

std::vector<Object*> prepare_shared_memory(Grid& grid, const ptx::Function& kernel) {
  const Footprint& footprint = grid.program.footprint(kernel);
  const std::uint64_t dynamic_offset = align_up(footprint.shared_bytes, 16);
  const std::uint64_t bytes = dynamic_offset + grid.launch.dynamic_shared_bytes;
  if (bytes > max_shared_bytes) refuse(grid.launch, "more than 1 MiB of shared memory");
  grid.shared_bytes = static_cast<std::uint32_t>(bytes);
  grid.shared_shift = grid.program.shared_shift();
  grid.shared_slots.resize(std::size_t{1} << (32 - grid.shared_shift));

  std::vector<Object*> objects;
  const auto place = [&](Object& object, std::uint64_t offset) {
    object.packed_offset = static_cast<std::uint32_t>(offset);
    const auto address = static_cast<std::uint32_t>(object.address - shared_window);
    grid.shared_slots[address >> grid.shared_shift] = {
        address, static_cast<std::uint32_t>(object.size), object.packed_offset, &object};
    objects.push_back(&object);
  };
  for (const auto& [object, offset] : footprint.shared) place(*object, offset);
  Object& dynamic = grid.program.dynamic_shared();
  dynamic.size = grid.launch.dynamic_shared_bytes;
  dynamic.symbol = footprint.dynamic_shared_symbol;
  dynamic.name = variable_name(dynamic.symbol);
  place(dynamic, dynamic_offset);
  if (Object* reserved = grid.program.reserved_shared()) {
    place(*reserved, align_up(bytes, 16));
    grid.shared_bytes = static_cast<std::uint32_t>(reserved->packed_offset + reserved->size);
  }
  return objects;
}

/// Tells the report why a launch stopped, and gives its outcome.
Outcome report_stop(Grid& grid, Stop& stop) {
  SimulationReport& report = grid.device.report;
  if (grid.fault != Outcome::finished) return grid.fault;
  if (!grid.is_rehearsal && stop.outcome == Outcome::unsupported) {
    if (!report.unsupported) report.unsupported = std::move(stop.finding);
  } else if (!grid.is_rehearsal) {
    report.findings.push_back(std::move(stop.finding));
  }
  return stop.outcome;
}

}  // namespace

Frame& Grid::new_frame(Routine& routine, LaneMask lanes) {
  if (routine.code.empty()) decode(device, routine);
  std::vector<Frame*>& available = free_frames[&routine];
  if (available.empty()) {
    const std::size_t local_bytes = std::size_t{routine.local_bytes} * warp_size;
    frame_bytes += sizeof(Frame) + routine.register_slots * sizeof(Slot) +
                   local_bytes * (device.tracks_undefined ? 1 + sizeof(OriginId) : 1);
    if (frame_bytes > max_frame_bytes) {
      refuse(launch, "a launch whose running threads need more than 2 GiB of registers and stack");
    }
    available.push_back(
        &frames.emplace_back(Frame{.routine = &routine,
                                   .registers = std::vector<Slot>(routine.register_slots),
                                   .local = std::vector<std::byte>(local_bytes)}));
  }
  Frame& frame = *available.back();
  available.pop_back();
  frame.lanes = lanes;
  if (device.tracks_undefined) {
    frame.undefined.assign(frame.registers.size(), {all_lanes, never_written});
    frame.local_shadow.assign(frame.local.size(), never_written);
  }
  return frame;
}

Outcome run_grid(DeviceState& device, const Launch& launch, LaunchRecord* record) {
  const bool is_rehearsal = record == nullptr;
  Grid grid{device, launch, *(is_rehearsal ? launch.kernel->debug_program : launch.kernel->program),
            is_rehearsal};
  std::uint64_t& spent = is_rehearsal ? device.rehearsed_instructions : device.report.instructions;
  const std::uint64_t limit = is_rehearsal ? rehearsal_limit : device.settings.instruction_limit;
  if (limit != 0) grid.instruction_limit = limit - std::min(limit, spent);
  if (is_rehearsal && grid.instruction_limit == 0) return Outcome::instruction_limit;

  const DefaultFloatingPoint floating_point;
  Routine& kernel = *grid.program.find_routine(launch.kernel->symbol);
  std::vector<Object*> shared_objects;
  std::optional<LaunchEvent> event;
  Outcome outcome = Outcome::finished;
  try {
    prepare_threads(grid);
    prepare_parameters(grid);
    shared_objects = prepare_shared_memory(grid, *kernel.source);
    event.emplace(LaunchEvent{launch, grid.program.module(), is_rehearsal, record,
                              grid.shared_bytes, shared_objects});
    grid.raise(&Observer::launch_begin, *event);
    schedule_blocks(grid, kernel);
    outcome = grid.fault;
  } catch (Stop& stop) {
    outcome = report_stop(grid, stop);
  }
  spent += grid.instructions;
  device.clock += grid.instructions;
  if (event) grid.raise(&Observer::launch_end, *event, outcome);
  return outcome;
}

Finding finding_about(const Warp& warp, const Instruction& instruction, std::string kind,
                      std::string cause, std::string message) {
  Finding finding = finding_at(warp.grid->launch, warp.site(instruction));
  finding.kind = std::move(kind);
  finding.cause = std::move(cause);
  finding.message = std::move(message);
  return finding;
}

void stop_unsupported(const Instruction& instruction, Lanes& lanes, std::string_view what) {
  throw Stop{Outcome::unsupported,
             finding_about(warp_of(lanes), instruction, "unsupported", "instruction",
                           "The simulator does not support " + std::string(what) + ".")};
}

void stop_crashed(const Instruction& instruction, Lanes& lanes, std::string_view why) {
  throw Stop{Outcome::crashed,
             finding_about(warp_of(lanes), instruction, "crash", "kernel-crash", std::string(why))};
}

}  // namespace pmpp::simulator
