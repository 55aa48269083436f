// Launching kernels, the limits on a launch, and occupancy.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "grader/simulator/runtime/runtime.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

// Only ptxas knows how many a kernel needs. This many never limits occupancy.
constexpr int assumed_registers = device::registers / device::threads_per_multiprocessor;
constexpr int heap_limit = 2;  // cudaLimitMallocHeapSize

struct Refusal {
  Status status;
  const char* cause;
  std::string reason;
  const char* advice;
};

// Saturates, since three 32-bit factors can overflow.
std::uint64_t volume(const api::Dimensions& size) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(std::uint64_t{size.x} * size.y, size.z, &product) ? UINT64_MAX
                                                                                  : product;
}

std::string shape(const api::Dimensions& size) {
  if (size.z != 1) return fmt::format("{} x {} x {}", size.x, size.y, size.z);
  return size.y != 1 ? fmt::format("{} x {}", size.x, size.y) : std::to_string(size.x);
}

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

std::optional<Refusal> check_shape(const api::Dimensions& grid, const api::Dimensions& block) {
  constexpr Status status = Status::invalid_configuration;
  if (volume(grid) == 0) {
    return Refusal{
        status, "empty-grid", fmt::format("its grid has {} blocks", shape(grid)),
        "A grid cannot be empty. Integer division rounds down: how many blocks does a "
        "size smaller than one block get? And where there may be no work at all, skip the launch."};
  }
  if (volume(block) == 0 || volume(block) > device::threads_per_block ||
      block.z > device::block_depth) {
    return Refusal{status, "block-size", fmt::format("its blocks have {} threads", shape(block)),
                   "A block holds 1 to 1024 threads in all, and at most 64 along z. In <<<>>> the "
                   "number of blocks comes first, then the threads in each."};
  }
  if (grid.x > device::grid_width || grid.y > device::grid_height || grid.z > device::grid_height) {
    return Refusal{status, "grid-size", fmt::format("its grid has {} blocks", shape(grid)),
                   "A grid has at most 2,147,483,647 blocks along x, and 65,535 along y and z. A "
                   "negative number turns into a huge one."};
  }
  return std::nullopt;
}

std::uint64_t resident_blocks(const void* kernel, const api::Configuration& given) {
  return static_cast<std::uint64_t>(api::multiprocessors()) *
         api::blocks_per_multiprocessor(kernel, static_cast<int>(volume(given.block)),
                                        given.shared_bytes);
}

std::optional<Refusal> check_launch(const void* kernel, const api::Configuration& given) {
  if (std::optional<Refusal> refusal = check_shape(given.grid, given.block)) return refusal;
  const api::KernelResources resources = api::kernel_resources(kernel);
  if (std::cmp_greater(volume(given.block), resources.thread_limit)) {
    return Refusal{Status::invalid_value, "launch-bounds",
                   fmt::format("its blocks have {} threads, but its __launch_bounds__ allow {}",
                               shape(given.block), resources.thread_limit),
                   "__launch_bounds__ is a promise about the largest block that you will launch."};
  }
  if (given.shared_bytes > resources.dynamic_shared_limit ||
      resources.shared_bytes > device::shared_per_block) {
    return Refusal{
        Status::invalid_value, "shared-memory-size",
        fmt::format("each block needs {} of static and {} of dynamic shared memory",
                    counted(resources.shared_bytes, "byte"), format_count(given.shared_bytes)),
        "A block gets 49,152 bytes in all, unless cudaFuncSetAttribute sets another limit. The "
        "third launch argument is the size for one block, not for the grid."};
  }
  if (given.cooperative && volume(given.grid) > resident_blocks(kernel, given)) {
    return Refusal{
        Status::cooperative_too_large, "cooperative-grid-size",
        fmt::format("it has {}, but only {} fit on this GPU at once",
                    counted(volume(given.grid), "block"), resident_blocks(kernel, given)),
        "All blocks of a cooperative launch run together. Size the grid from the number of "
        "multiprocessors and the kernel's occupancy."};
  }
  return std::nullopt;
}

// A `<<<>>>` returns nothing, so its failure is an error until the program asks for it. A launch
// function returns its status, and there is no telling whether the program looks at that.
[[noreturn]] void fail_launch(const Kernel& kernel, const Refusal& refusal, const SourceLine& where,
                              bool has_chevrons) {
  Runtime& state = runtime();
  HostThread& thread = host_thread();
  const std::size_t finding = report(
      {.kind = "launch",
       .cause = refusal.cause,
       .severity = Severity::note,
       .where = where,
       .message = fmt::format("The kernel {} never started: {}.", kernel.name, refusal.reason),
       .advice = fmt::format(
           "{}{}", refusal.advice,
           has_chevrons ? " A failed launch is silent unless you call cudaGetLastError after it."
                        : ""),
       .kernel = kernel.name});
  if (has_chevrons) {
    if (thread.report != state.reports_begun) thread.unchecked_launches.clear();
    thread.report = state.reports_begun;
    thread.unchecked_launches.push_back(finding);
    state.reporter.set_severity(finding, Severity::error);
  }
  throw Failure{refusal.status};
}

Status status_after(Outcome outcome) {
  switch (outcome) {
    case Outcome::finished:
      return Status::success;
    case Outcome::illegal_address:
      return Status::illegal_address;
    case Outcome::misaligned_address:
      return Status::misaligned_address;
    case Outcome::assertion_failed:
      return Status::assertion;
    case Outcome::deadlock:
    case Outcome::instruction_limit:
      return Status::launch_timeout;
    case Outcome::unsupported:
      return Status::not_supported;
    case Outcome::crashed:
      break;
  }
  return Status::launch_failure;
}

// What events measure: the slower of issuing the instructions and moving the sectors.
double modelled_seconds(std::uint64_t warp_instructions, const Counts& counts) {
  constexpr double launch_seconds = 4e-6;
  const double issues_per_second = 4e3 * device::clock_kilohertz * api::multiprocessors();
  double bytes = 0;
  for (const char* name : {"global_load_sectors", "global_store_sectors"}) {
    if (const auto count = counts.find(name); count != counts.end()) bytes += 32.0 * count->second;
  }
  return launch_seconds +
         std::max(warp_instructions / issues_per_second, bytes / device::memory_bytes_per_second);
}

void run(Launch& launch, Stream& stream, const SourceLine& where) {
  Runtime& state = runtime();
  const SimulationReport& seen = state.device.report();
  const std::uint64_t instructions_before = seen.instructions;
  launch.order = state.timeline.begin_operation(stream);
  state.device.set_heap_limit(state.context.limits[heap_limit]);
  host_thread().is_in_kernel = true;
  state.context.fault = status_after(state.device.launch(launch));
  host_thread().is_in_kernel = false;
  state.timeline.end_operation(
      stream, seen.launches.empty() ? 0
                                    : modelled_seconds(seen.instructions - instructions_before,
                                                       seen.launches.back().counts));
  state.history.output_may_be_seen |=
      state.guard.add_kernel_uses(launch, where) || !state.kernel_output.empty();
  state.history.last_launch = where;
  trace({.name = launch.kernel->name,
         .amount = seen.instructions - instructions_before,
         .where = where},
        launch.order);
}

}  // namespace

int api::multiprocessors() {
  static const auto chosen = leading_number(environment_value(device::multiprocessors_variable));
  return chosen > 0 ? static_cast<int>(chosen) : device::multiprocessors;
}

void api::push_configuration(const Configuration& configuration) {
  const std::lock_guard lock(runtime().mutex);
  host_thread().pushed.push_back({configuration, runtime().lines.current()});
}

api::Configuration api::pop_configuration() {
  std::vector<Chevrons>& pushed = host_thread().pushed;
  if (pushed.empty()) return {};
  const Chevrons chevrons = std::move(pushed.back());
  pushed.pop_back();
  host_thread().popped_line = chevrons.where;
  return chevrons.configuration;
}

void api::launch(const void* kernel, const Configuration& given, void** arguments) {
  const std::optional<SourceLine> chevrons = std::exchange(host_thread().popped_line, std::nullopt);
  const SourceLine where = chevrons ? *chevrons : runtime().lines.current();
  const Kernel& code = find_kernel(kernel);
  Stream& stream = find_stream(given.stream, where);
  if (const auto refusal = check_launch(kernel, given))
    fail_launch(code, *refusal, where, chevrons.has_value());
  require(arguments != nullptr || code.parameters.empty());
  if (runtime().context.fault != Status::success) return;

  Launch launch{.kernel = &code,
                .grid = {given.grid.x, given.grid.y, given.grid.z},
                .block = {given.block.x, given.block.y, given.block.z},
                .dynamic_shared_bytes = static_cast<std::uint32_t>(given.shared_bytes),
                .parameters = std::vector<std::byte>(code.parameter_bytes),
                .cooperative = given.cooperative,
                .resident_blocks = static_cast<std::uint32_t>(resident_blocks(kernel, given)),
                .multiprocessors = static_cast<std::uint32_t>(api::multiprocessors())};
  for (const KernelParameter& parameter : code.parameters) {
    std::memcpy(launch.parameters.data() + parameter.offset, *arguments++, parameter.size);
  }
  run(launch, stream, where);
}

api::KernelResources api::kernel_resources(const void* kernel) {
  const Kernel& code = find_kernel(kernel);
  const auto& limits = runtime().context.dynamic_shared_limits;
  const auto raised = limits.find(kernel);
  const size_t usual = device::shared_per_block -
                       std::min<size_t>(device::shared_per_block, code.static_shared_bytes);
  const std::uint64_t most = device::threads_per_block;
  return {.shared_bytes = code.static_shared_bytes,
          .local_bytes = code.local_bytes,
          .dynamic_shared_limit = raised != limits.end() ? raised->second : usual,
          .thread_limit =
              static_cast<int>(code.max_threads != 0 ? std::min(code.max_threads, most) : most),
          .registers = assumed_registers};
}

void api::set_dynamic_shared_limit(const void* kernel, int bytes) {
  require(bytes >= 0 &&
          bytes + find_kernel(kernel).static_shared_bytes <= device::shared_per_block_on_request);
  runtime().context.dynamic_shared_limits[kernel] = bytes;
}

int api::blocks_per_multiprocessor(const void* kernel, int threads, size_t dynamic_shared_bytes) {
  constexpr std::uint64_t shared_step = 128;
  const KernelResources resources = kernel_resources(kernel);
  require(threads > 0);
  if (threads > device::threads_per_block || dynamic_shared_bytes > resources.dynamic_shared_limit)
    return 0;
  const std::uint64_t shared =
      resources.shared_bytes + dynamic_shared_bytes + device::shared_reserved_per_block;
  return static_cast<int>(
      std::min({std::uint64_t{device::blocks_per_multiprocessor},
                device::threads_per_multiprocessor / round_up(threads, device::warp_size),
                device::shared_per_multiprocessor / round_up(shared, shared_step)}));
}

}  // namespace pmpp::simulator
