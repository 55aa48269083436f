#include "grader/judge/assessment.hpp"

#include <fmt/core.h>

#include <csignal>

#include "grader/cases/element.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

using Reason = worker::Stopped::Reason;

// The values of cudaError_t that matter here.
enum CudaError {
  no_kernel_image = 209,
  unsupported_ptx = 222,
  illegal_address = 700,
  too_many_resources = 701,
  launch_timeout = 702,
  failed_assertion = 710,
  first_hardware_exception = 714,
  misaligned_address = 716,
  last_hardware_exception = 719,
};

Finding error(const char* kind, const char* cause, std::string message, std::string advice = {}) {
  return {.kind = kind, .cause = cause, .message = std::move(message), .advice = std::move(advice)};
}

Finding describe_death(const ExitStatus& status, const Task& task) {
  if (status.signal == 0) {
    return error("crash", "early-exit",
                 fmt::format("Your code ended the process, with exit({}), before solve returned.",
                             status.code),
                 "solve is one step of a larger program, so it must return. If an error check "
                 "called exit, its message is in the output below.");
  }
  const std::string message = fmt::format("Your host code crashed: {} (signal {}).",
                                          lower_case(strsignal(status.signal)), status.signal);
  if (status.signal == SIGSEGV || status.signal == SIGBUS) {
    return error("crash", "host-segfault", message,
                 task.host_pointers
                     ? "Host code cannot read or write through a pointer that cudaMalloc gave it. "
                       "Check array bounds and null pointers too."
                     : "solve's pointers are device pointers: only kernels and cudaMemcpy may use "
                       "them. Check array bounds and null pointers too.");
  }
  return error("crash", "host-signal", message,
               status.signal == SIGFPE
                   ? "Look for an integer division by zero."
                   : "A failed assert or an uncaught exception ends a program so.");
}

// Null if the fault is none that a kernel causes.
std::optional<Finding> describe_fault(const worker::CallReport& report, const Task& task) {
  const std::string message = fmt::format("The GPU stopped a kernel: {}.", report.error_text);
  switch (report.fault) {
    case illegal_address:
      return error("out-of-bounds", "illegal-address", message,
                   task.host_pointers ? "Check every index, and that the kernel gets device "
                                        "pointers: solve's own arguments are CPU memory."
                                      : "Check every index against its array's size.");
    case misaligned_address:
      return error(
          "out-of-bounds", "misaligned", message,
          "A value of 4, 8 or 16 bytes must lie at a multiple of that size. Only the start "
          "of each array is sure to.");
    case failed_assertion:
      return error("crash", "assertion", message);
    case launch_timeout:
      return error("timeout", "kernel-timeout", message, "Look for a loop that never ends.");
    default:
      if (report.fault < first_hardware_exception || report.fault > last_hardware_exception)
        return std::nullopt;
      return error(
          "crash", "kernel-fault", message,
          "Look for a bad pointer, an overrun of a shared or local array, or deep recursion.");
  }
}

Finding describe_failed_launch(const Attempt& attempt) {
  const auto& launch = attempt.activity.failed_launch;
  const auto shape = [](const Index3& size) {
    return fmt::format("({}, {}, {})", size[0], size[1], size[2]);
  };
  return error(
      "launch", "failed-launch",
      fmt::format("The kernel never started: {}. It was launched with a grid of {}, blocks of "
                  "{} and {} of dynamic shared memory.",
                  attempt.report.error_text, shape(launch.grid), shape(launch.block),
                  format_bytes(launch.shared_bytes)),
      launch.error == too_many_resources
          ? "The block needs more registers than an SM has. Use fewer threads per block."
          : "A block holds 1 to 1,024 threads and 48 kB of shared memory; a grid cannot be "
            "empty, or pass 65,535 in y or z. cudaGetLastError() after a launch tells you.");
}

Finding describe_stray_write(const worker::StrayWrite& write, const Instance& instance) {
  std::string place = fmt::format("byte {} of an allocation of {} bytes that you made",
                                  write.offset, write.buffer_bytes);
  for (const ArgumentData& argument : instance.arguments()) {
    if (argument.parameter.name != write.argument) continue;
    const auto index =
        std::floor(static_cast<double>(write.offset) / facts_of(argument.parameter.type).bytes);
    place = fmt::format(
        "{}[{:.0f}], but {} has {}", write.argument, index, write.argument,
        counted(write.buffer_bytes / facts_of(argument.parameter.type).bytes, "element"));
  }
  return error("out-of-bounds", "guard-zone", fmt::format("Your code wrote to {}.", place),
               write.offset < 0
                   ? "An index became negative."
                   : "The last block usually has spare threads. They must not write past the end.");
}

void add_rule_breaches(const Attempt& attempt, const Instance& instance,
                       std::vector<Finding>& findings) {
  if (attempt.activity.device_resets > 0) {
    findings.push_back(error("crash", "device-reset", "solve calls cudaDeviceReset.",
                             "That destroys all of the program's device memory, not only yours. "
                             "Free what you allocated with cudaFree instead."));
  }
  if (attempt.activity.late_calls > 0) {
    findings.push_back(
        error("launch", "work-after-return",
              "Another host thread was still giving the GPU work after solve had returned.",
              "Join your threads before solve returns."));
  }
  for (const worker::StrayWrite& write : attempt.report.stray_writes) {
    findings.push_back(describe_stray_write(write, instance));
  }
  const auto named_already = [](const Finding& finding) { return finding.kind == "input-changed"; };
  for (const worker::ArgumentPlace place : attempt.report.changed_inputs) {
    if (place.argument >= instance.arguments().size() ||
        std::ranges::any_of(findings, named_already))
      continue;
    const ArgumentData& argument = instance.arguments()[place.argument];
    findings.push_back(
        error("input-changed", "input-changed",
              fmt::format("Your code changed {}{}, but inputs must come back as they were.",
                          argument.parameter.name, format_index(argument.extents, place.index)),
              "Keep intermediate results in shared memory, or in memory that you allocate."));
  }
}

bool cuts_run_short(const Finding& finding) {
  return finding.severity == Severity::error &&
         (finding.kind == "out-of-bounds" || finding.kind == "timeout" || finding.kind == "crash" ||
          finding.kind == "launch");
}

bool is_only_slow(const std::vector<Finding>& findings) {
  return has_error(findings) && std::ranges::all_of(findings, [](const Finding& finding) {
           return finding.severity == Severity::note || finding.cause == "instruction-limit";
         });
}

Error unsupported(const Finding& finding) {
  const std::string place =
      finding.where.line > 0
          ? fmt::format(" ({}, line {})", fs::path(finding.where.file).filename().string(),
                        finding.where.line)
          : "";
  return Error(finding.message + place,
               "That is a limit of pmpp, not a mistake in your code. Try another way to write it.");
}

// What lies outside the student's code, and would stop a right answer too.
std::optional<Error> find_obstacle(const Attempt& attempt) {
  if (attempt.simulation.unsupported && !has_error(attempt.simulation.findings)) {
    return unsupported(*attempt.simulation.unsupported);
  }
  if (attempt.activity.missing_function[0] != '\0') {
    return unsupported({.message = fmt::format("This CUDA runtime has no {}.",
                                               attempt.activity.missing_function)});
  }
  if (attempt.worker_failure && attempt.activity.late_calls == 0)
    return explain_setup_failure(attempt.worker_failure->what());
  const int launch_error = attempt.activity.failed_launch.error;
  if (launch_error == no_kernel_image || launch_error == unsupported_ptx) {
    return explain_setup_failure(attempt.report.error_text);
  }
  if (!attempt.stopped) return std::nullopt;
  if (attempt.stopped->reason == Reason::ended &&
      attempt.stopped->status.was_ended_from_outside()) {
    return Error(
        "Something else killed pmpp's worker; the system does so when it runs out of memory.",
        "Close other programs and try again.");
  }
  const bool in_simulator = attempt.plan.simulation && attempt.activity.inside_runtime > 0;
  if (in_simulator && (attempt.stopped->reason == Reason::runtime_time ||
                       attempt.stopped->reason == Reason::memory)) {
    return unsupported({.message = "The simulator ran out of time or memory on this file."});
  }
  return std::nullopt;
}

Finding explain_stop(const Attempt& attempt, const Task& task) {
  if (attempt.miscommunication) return *attempt.miscommunication;
  Finding finding = describe_stop(*attempt.stopped, attempt.activity, task);
  if (attempt.stopped->rank >= 0)
    finding.message += fmt::format(" That was on rank {}.", attempt.stopped->rank);
  return finding;
}

// A refused allocation explains whatever went wrong after it.
void blame_memory(const Attempt& attempt, const Instance& instance, Assessment& assessment) {
  const bool no_room =
      attempt.activity.gpu_memory_ran_out > 0 ||
      (attempt.worker_failure && contains(attempt.worker_failure->what(), "out of memory"));
  if (assessment.is_clean() || (!no_room && attempt.activity.refused_bytes == 0)) return;
  assessment = {};
  if (instance.planned().tier == Tier::large) {
    assessment.too_large =
        no_room ? "too little free GPU memory" : "your allocations would pass the limit";
  } else if (no_room) {
    assessment.obstacle = explain_setup_failure("out of memory");
  } else {
    assessment.findings = {error(
        "crash", "device-memory",
        fmt::format("An allocation of {} was refused: with what you had not freed, it passes the "
                    "limit of {} for this case.",
                    format_bytes(attempt.activity.refused_bytes),
                    format_bytes(device_allowance(instance.planned().work.bytes))),
        "Check how its size is computed, and that each allocation is freed.")};
  }
}

}  // namespace

Finding describe_stop(const worker::Stopped& stopped, const worker::Activity& activity,
                      const Task& task) {
  const worker::Limits& limits = stopped.limits;
  Finding host_loop =
      error("timeout", "host-timeout",
            fmt::format("Your host code was still running after {} s.", limits.host_seconds),
            "Look for a loop in solve that never ends.");
  switch (stopped.reason) {
    case Reason::host_time:
      return host_loop;
    case Reason::runtime_time:
      if (activity.launches > 10'000) return host_loop;
      return error("timeout", "kernel-timeout",
                   fmt::format("A kernel was still running after {} s.", limits.runtime_seconds),
                   "Look for a loop that never ends, or for threads that wait for something that "
                   "never comes.");
    case Reason::memory:
      return error("crash", "host-memory",
                   fmt::format("Your host code used more than {} of memory.",
                               format_bytes(limits.memory_bytes)),
                   "Look for an allocation in a loop that never ends, or one with a wrong size.");
    case Reason::output:
      return error("crash", "output-flood",
                   fmt::format("Your code printed more than {} in one call.",
                               format_bytes(limits.output_bytes)),
                   "Look for a printf in a loop that never ends.");
    case Reason::quota:
      return error("crash", "sandbox-limit",
                   "Your code made more threads, files or shared memory than grading allows.",
                   "Look for a loop that makes them without end.");
    case Reason::garbled:
      return error(
          "crash", "worker-damaged", "Your code damaged the process that it runs in.",
          "Look for host code that writes outside an array, or uses a file that it did not open.");
    case Reason::deadlock:
      return error("timeout", "deadlock", "The ranks wait for each other.");
    case Reason::ended:
      break;
  }
  return describe_death(stopped.status, task);
}

Assessment assess(const Attempt& attempt, const Instance& instance, const Task& task) {
  Assessment assessment{.obstacle = find_obstacle(attempt)};
  std::vector<Finding>& findings = assessment.findings;
  const worker::CallReport& report = attempt.report;
  if (assessment.obstacle) {
    // Nothing else that happened can be trusted.
  } else if (attempt.plan.may_be_slow && is_only_slow(attempt.simulation.findings)) {
    assessment.too_large = "your code would take too long";
  } else if (attempt.stopped || attempt.simulation.unsupported) {
    findings = attempt.simulation.findings;
    if (!has_error(findings) || attempt.miscommunication)
      findings.push_back(explain_stop(attempt, task));
  } else if (report.fault == launch_timeout && instance.planned().tier > Tier::small) {
    assessment.too_large = "the display's watchdog stopped it";
  } else if (report.fault != 0) {
    const std::optional<Finding> fault = describe_fault(report, task);
    if (fault) findings.push_back(*fault);
    if (!fault) assessment.obstacle = explain_setup_failure(report.error_text);
  } else {
    findings = attempt.simulation.findings;
    const int launch_error = attempt.plan.simulation ? 0 : attempt.activity.failed_launch.error;
    if (launch_error != 0 && (report.unchecked_error == launch_error || attempt.mismatch)) {
      findings.push_back(describe_failed_launch(attempt));
    }
    const bool cut_short = std::ranges::any_of(findings, cuts_run_short);
    assessment.wrong_output = attempt.mismatch && !cut_short;
    add_rule_breaches(attempt, instance, findings);
  }
  blame_memory(attempt, instance, assessment);
  return assessment;
}

}  // namespace pmpp
