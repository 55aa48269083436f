// What every runtime call goes through: one lock, CUDA's rules for errors, and the report.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "grader/simulator/runtime/runtime.hpp"

namespace pmpp::simulator {
namespace {

Status run_body(api::Needs needs, void (*body)(const void*), const void* argument) {
  const Context& context = runtime().context;
  try {
    begin_if_needed();
    if (needs == api::Needs::device && context.fault_is_known) return context.fault;
    body(argument);
    return Status::success;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::exception& error) {
    give_up("internal-error",
            fmt::format("The simulator failed in {}: {}.", host_thread().call, error.what()));
    return Status::not_supported;
  }
}

}  // namespace

Runtime& runtime() {
  static Runtime& state = *new Runtime;
  return state;
}

HostThread& host_thread() {
  thread_local HostThread& thread = *new HostThread;
  return thread;
}

std::size_t report(Finding finding) {
  if (finding.where.line == 0) finding.where = runtime().lines.current();
  return runtime().reporter.add(std::move(finding));
}

void fail(Status status, Finding finding) {
  report(std::move(finding));
  throw Failure{status};
}

void give_up(std::string cause, std::string message) {
  Runtime& state = runtime();
  std::optional<Finding>& unsupported = state.device.report().unsupported;
  if (unsupported) return;
  unsupported = Finding{.kind = "unsupported",
                        .cause = std::move(cause),
                        .where = state.lines.current(),
                        .message = std::move(message)};
  state.context.fault = Status::not_supported;
  state.context.fault_is_known = true;
}

Status api::call(const char* name, Needs needs, void (*body)(const void*), const void* context) {
  Runtime& state = runtime();
  HostThread& thread = host_thread();
  const std::lock_guard lock(state.mutex);
  const char* const outer_call = std::exchange(thread.call, name);
  state.guard.lower();
  const Status status = run_body(needs, body, context);
  state.reporter.publish();
  if (state.device.settings().is_whole_program && state.device.report().unsupported) {
    std::fflush(nullptr);  // whatever the program did next would only mislead
    _exit(EXIT_FAILURE);
  }
  if (outer_call == nullptr) state.guard.raise(state.timeline.host());
  thread.call = outer_call;
  thread.is_in_kernel = false;
  if (status != Status::success) thread.last_error = status;
  return status;
}

void api::require(bool condition, Status otherwise) {
  if (!condition) throw Failure{otherwise};
}

void api::refuse(const char* form) {
  give_up("runtime-function", fmt::format("The simulator does not provide {}{}{}.",
                                          host_thread().call, *form != 0 ? " " : "", form));
  throw Failure{Status::not_supported};
}

Status api::last_error(bool clear) {
  Runtime& state = runtime();
  HostThread& thread = host_thread();
  const std::lock_guard lock(state.mutex);
  for (const std::size_t finding : std::exchange(thread.unchecked_launches, {})) {
    if (thread.report == state.reports_begun) state.reporter.set_severity(finding, Severity::note);
  }
  state.reporter.publish();
  return clear ? std::exchange(thread.last_error, Status::success) : thread.last_error;
}

size_t& api::device_limit(int limit) {
  auto& limits = runtime().context.limits;
  require(limit >= 0 && std::cmp_less(limit, limits.size()), Status::unsupported_limit);
  return limits[limit];
}

unsigned& api::device_flags() {
  return runtime().context.flags;
}

}  // namespace pmpp::simulator
