#include "grader/judge/contestants.hpp"

#include <fmt/core.h>

#include <future>

#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"

namespace pmpp {
namespace {

Contestant enter(const Submission& submission, DeviceKind device, StartedWorker started,
                 ExerciseModule module) {
  Contestant contestant{.gpu_name = started.gpu.name,
                        .capability = started.gpu.capability,
                        .has_used_worker = started.is_used};
  if (module.build.succeeded) {
    contestant.trial =
        std::make_unique<Trial>(submission, device, std::move(module), std::move(started));
  } else {
    contestant.failed_build = module.build;
  }
  return contestant;
}

}  // namespace

ModuleRequest module_request(const Submission& submission, const StudentSource& source) {
  ModuleRequest request{submission.toolkit, source, {}, submission.exercise.libraries};
  for (const Parameter& parameter : submission.exercise.task.description.parameters) {
    request.parameter_types.push_back(type_text(parameter));
  }
  return request;
}

// The build begins for the GPU that was here last time, while CUDA starts.
std::pair<StartedWorker, ExerciseModule> start_and_build(const ModuleRequest& request,
                                                         int minimum_capability,
                                                         std::optional<StartedWorker> spare) {
  const std::optional<int> guess = spare ? spare->gpu.capability : last_seen_capability();
  std::future<ExerciseModule> early;
  if (guess) early = std::async(std::launch::async, build_for_gpu, std::cref(request), *guess);
  if (spare && !renew(*spare, false)) spare.reset();
  StartedWorker started = spare ? std::move(*spare) : start_gpu_worker(request.toolkit);
  const int capability = started.gpu.capability;
  if (capability < minimum_capability) {
    throw Error(fmt::format("This exercise needs compute capability {:.1f}, and the {} has {:.1f}.",
                            minimum_capability / 10.0, started.gpu.name, capability / 10.0));
  }
  return {std::move(started),
          guess == capability ? early.get() : build_for_gpu(request, capability)};
}

Contestant enter_gpu(const Submission& submission, bool optimise_machine_code) {
  try {
    ModuleRequest request = module_request(submission, submission.source);
    request.optimise_machine_code = optimise_machine_code;
    std::optional<StartedWorker> spare;
    if (submission.spare_worker != nullptr) spare.swap(*submission.spare_worker);
    auto [started, module] =
        start_and_build(request, submission.exercise.minimum_capability, std::move(spare));
    return enter(submission, DeviceKind::gpu, std::move(started), std::move(module));
  } catch (const Error& error) {
    return {.obstacle = error};
  }
}

Contestant enter_simulator(const Submission& submission) {
  try {
    if (const auto libraries = gpu_only(submission.exercise.libraries); !libraries.empty()) {
      throw Error(
          fmt::format("This exercise uses NVIDIA's {} library, which runs only on a GPU.",
                      join(libraries, " and ")),
          "Go on with the next exercise, and come back to this one on a machine with a GPU.");
    }
    auto starting =
        std::async(std::launch::async, start_simulator_worker, std::cref(submission.toolkit));
    ExerciseModule module = build_for_simulator(module_request(submission, submission.source));
    Contestant contestant =
        enter(submission, DeviceKind::simulator, starting.get(), std::move(module));
    if (contestant.trial) contestant.trial->run_through(Tier::counted);
    return contestant;
  } catch (const Error& error) {
    return {.obstacle = error};
  }
}

}  // namespace pmpp
