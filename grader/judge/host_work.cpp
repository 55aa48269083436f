// The part of a trial that asks whether the GPU did the work.
#include <fmt/core.h>

#include "grader/judge/contestants.hpp"
#include "grader/judge/ranks.hpp"
#include "grader/judge/trial.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"

namespace pmpp {

void Trial::require_gpu_work() {
  if (!outcome_.is_clean() || largest_passed_ == nullptr) return;
  const auto fail = [&](std::string message, const Case& planned) {
    add_finding(
        {.kind = "lesson",
         .cause = "host-work",
         .message = std::move(message),
         .advice =
             "The GPU must do the work. Finishing a few partial results on the host is fine."},
        &planned);
  };
  const Instance& instance = submission_.cases.get(*largest_passed_).instance;
  const std::uint64_t most = instance.input_bytes() * 3 / 4;
  if (connects_gpus(submission_.exercise) && largest_activity_.bytes_to_host > 0) {
    add_finding(
        {.kind = "lesson",
         .cause = "through-host",
         .message = fmt::format("solve copies {} to the host.",
                                format_bytes(largest_activity_.bytes_to_host)),
         .advice = "In this exercise data goes from GPU to GPU, and the host never has it."},
        largest_passed_);
    return;
  }
  const bool on_host = submission_.exercise.task.host_pointers;
  // Partial results can outweigh an input that is tiny.
  const bool large_input = instance.input_bytes() >= (16 << 10);
  if (!on_host && large_input && largest_activity_.bytes_to_host > most) {
    fail(fmt::format("solve copies {} to the host, and the whole input is {}.",
                     format_bytes(largest_activity_.bytes_to_host),
                     format_bytes(instance.input_bytes())),
         *largest_passed_);
    return;
  }
  const bool host_may_see =
      most_host_visible_bytes_ > most || contains(submission_.source.text(), "__managed__");
  if (!on_host && large_input && !host_may_see) return;

  // The host can see the input, or that is too small to tell by, so find out whether the kernels
  // matter.
  const Case& counted = *std::ranges::find(submission_.cases.cases(), Tier::counted, &Case::tier);
  const bool uses_library = !gpu_only(submission_.exercise.libraries).empty();
  if (uses_library ? is_right_without_library(counted) : is_right_without_launches(counted)) {
    fail("The answer is right even when no kernel is allowed to run, so the host computes it.",
         counted);
  }
}

// One right answer could be luck.
bool Trial::is_right_without_launches(const Case& planned) {
  for (int repeat = 0; repeat < 3; ++repeat) {
    CallPlan plan = plan_call(planned, 1);
    plan.window = submission_.cases.get(planned).instance.draw_window(random_);
    plan.skip_launches = true;
    const std::optional<Attempt> made = attempt(planned, plan);
    if (!made || made->ends_session() || made->mismatch) return false;
  }
  return true;
}

// NVIDIA's libraries bring their own runtime, whose launches cannot be dropped. So this is a trial
// of its own, in which nothing else is held against the file.
bool Trial::is_right_without_library(const Case& planned) {
  if (!submission_.exercise.task.split.empty()) return false;  // NVSHMEM's calls give the memory
  session_.reset();  // some GPUs take one process at a time
  StartedWorker worker = start_gpu_worker(submission_.toolkit);
  ExerciseModule idle = build_without_library(module_request(submission_, submission_.source),
                                              worker.gpu.capability, module_);
  return idle.build.succeeded && Trial(submission_, device_, std::move(idle), std::move(worker))
                                     .is_right_without_launches(planned);
}

}  // namespace pmpp
