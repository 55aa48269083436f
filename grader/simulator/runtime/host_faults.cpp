// Explains faults in host code, at the student's line.
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "grader/simulator/runtime/runtime.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::array fault_signals{SIGSEGV, SIGBUS, SIGFPE};

Finding missing_wait(const PendingUse& use) {
  return {.kind = "race",
          .cause = "host-did-not-wait",
          .message = fmt::format("Host code {} {} while {} may still be {} it.",
                                 use.writes ? "uses" : "changes", name_of(*use.object),
                                 use.operation, use.writes ? "writing" : "reading"),
          .advice =
              "Launches and asynchronous copies return before their work is done. Wait for the "
              "device, the stream or an event first.",
          .related = {{use.where, "queued here, and not waited for since"}},
          .variable = use.object->name};
}

Finding crash(int signal, const void* address) {
  Finding finding{.kind = "crash", .cause = "host-crash"};
  const Object* object = object_near(address);
  if (signal == SIGFPE) {
    finding.message = "Host code divided an integer by zero.";
  } else if (object == nullptr) {
    finding.message = fmt::format("{} crashed on the invalid address {}.",
                                  host_thread().call ? host_thread().call : "Host code", address);
    finding.advice = "Is a host pointer null or unset, or its buffer smaller than you think?";
  } else if (object->kind == ObjectKind::managed || object->kind == ObjectKind::pinned) {
    finding.kind = "out-of-bounds";
    finding.cause = object->freed ? "use-after-free" : "host-overrun";
    finding.message = fmt::format("Host code used {} {}.", name_of(*object),
                                  object->freed ? "after it was freed" : "outside its bounds");
    finding.advice =
        object->freed ? "Free memory only after its last use." : "Allocation sizes are in bytes.";
  } else {
    finding.cause = "device-pointer-on-host";
    finding.message =
        fmt::format("Host code read or wrote {}, which is GPU memory.", name_of(*object));
    finding.advice =
        "Only kernels can follow a device pointer. The host moves values in and out with "
        "cudaMemcpy.";
  }
  if (object != nullptr) {
    finding.related = life_of(*object);
    finding.variable = object->name;
  }
  return finding;
}

// These signals come from the instruction that faulted, so this thread is seldom inside malloc.
// If it is, and we hang on its lock, the alarm ends the process.
void on_fault(int signal, siginfo_t* details, void* /*context*/) {
  constexpr unsigned patience_seconds = 5;
  const int saved_errno = errno;
  Runtime& state = runtime();
  const std::lock_guard lock(state.mutex);
  const bool is_fault = details->si_code > 0;  // not sent by kill or raise
  std::optional<PendingUse> broken;
  if (is_fault && signal == SIGSEGV &&
      state.guard.handle_fault(reinterpret_cast<std::uintptr_t>(details->si_addr), broken)) {
    if (broken) report(missing_wait(*broken));
    state.reporter.publish();
    errno = saved_errno;
    return;
  }
  alarm(patience_seconds);
  if (host_thread().is_in_kernel) {
    give_up("internal-error", "The simulator crashed while it ran a kernel.");
  } else if (is_fault) {
    report(crash(signal, details->si_addr));
  }
  state.reporter.publish(true);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

}  // namespace

void catch_host_faults() {
  // A stack of its own lets the handler run after the main thread's has overflowed.
  constexpr std::size_t stack_bytes = 256 << 10;
  static std::array<char, stack_bytes> memory;
  const stack_t stack{.ss_sp = memory.data(), .ss_size = stack_bytes};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : fault_signals) sigaction(signal, &action, nullptr);
}

}  // namespace pmpp::simulator
