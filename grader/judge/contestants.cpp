#include "grader/judge/contestants.hpp"

#include <fmt/core.h>

#include <future>

#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"

namespace pmpp {
namespace {

Contestant enter(const Submission& submission, DeviceKind device, StartedWorker started,
                 ExerciseModule module) {
  Contestant contestant{.gpu_name = started.gpu.name,
                        .capability = started.gpu.capability,
                        .free_bytes = started.gpu.free_bytes,
                        .has_used_worker = started.is_used};
  if (module.build.succeeded) {
    contestant.trial =
        std::make_unique<Trial>(submission, device, std::move(module), std::move(started));
  } else {
    contestant.failed_build = module.build;
  }
  return contestant;
}

// What kept it from being built is for the GPU's side to report.
const JointModules* joint_modules(const EarlyBuild& early) {
  try {
    return &early.modules.get();
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

Toolkit with_quick_start(Toolkit toolkit, const Exercise& exercise) {
  const std::string setting = "CUDA_DEVICE_MAX_CONNECTIONS";
  const bool is_about_streams = exercise.task.host_pointers || !exercise.task.split.empty();
  if (!is_about_streams && environment_value(setting.c_str()).empty())
    toolkit.environment.push_back(setting + "=1");
  return toolkit;
}

ModuleRequest module_request(const Submission& submission, const StudentSource& source) {
  ModuleRequest request{submission.toolkit, source, {}, submission.exercise.libraries};
  for (const Parameter& parameter : submission.exercise.task.description.parameters) {
    request.parameter_types.push_back(type_text(parameter));
  }
  return request;
}

EarlyBuild begin_joint_build(const Submission& submission) {
  const std::optional<int> expected = last_seen_capability(submission.toolkit);
  const ModuleRequest request = module_request(submission, submission.source);
  if (!expected || !suits_joint_build(request)) return {};
  return {*expected, true, std::async(std::launch::async, build_for_both, request, *expected)};
}

std::pair<StartedWorker, ExerciseModule> start_and_build(const ModuleRequest& request,
                                                         int minimum_capability,
                                                         std::optional<StartedWorker> spare,
                                                         EarlyBuild early,
                                                         const Meanwhile& meanwhile) {
  const auto build_for = [&](int capability) {
    if (early.capability == capability) return;
    early = {capability, false, std::async(std::launch::async, [&request, capability] {
               return JointModules{build_for_gpu(request, capability)};
             })};
  };
  if (const std::optional<int> expected = last_seen_capability(request.toolkit);
      expected && early.capability == 0)
    build_for(*expected);
  if (spare && !renew(*spare, false)) spare.reset();
  StartedWorker started = spare ? std::move(*spare) : start_gpu_worker(request.toolkit, build_for);
  const int capability = started.gpu.capability;
  if (capability < minimum_capability) {
    throw Error(fmt::format("This exercise needs compute capability {:.1f}, and the {} has {:.1f}.",
                            minimum_capability / 10.0, started.gpu.name, capability / 10.0));
  }
  build_for(capability);
  if (meanwhile) {
    meanwhile(started, [&](int milliseconds) {
      return early.modules.wait_for(std::chrono::milliseconds(milliseconds)) ==
             std::future_status::ready;
    });
  }
  return {std::move(started), early.modules.get().gpu};
}

Contestant enter_gpu(const Submission& submission, const EarlyBuild& early,
                     const Meanwhile& meanwhile, bool optimise_machine_code) {
  try {
    ModuleRequest request = module_request(submission, submission.source);
    request.optimise_machine_code = optimise_machine_code;
    std::optional<StartedWorker> spare;
    if (submission.spare_worker != nullptr) spare.swap(*submission.spare_worker);
    auto [started, module] = start_and_build(request, submission.exercise.minimum_capability,
                                             std::move(spare), early, meanwhile);
    return enter(submission, DeviceKind::gpu, std::move(started), std::move(module));
  } catch (const Error& error) {
    return {.obstacle = error};
  }
}

Contestant enter_simulator(const Submission& submission, const EarlyBuild& early) {
  try {
    if (const auto libraries = gpu_only(submission.exercise.libraries); !libraries.empty()) {
      throw Error(
          fmt::format("This exercise uses NVIDIA's {} library, which runs only on a GPU.",
                      join(libraries, " and ")),
          "Go on with the next exercise, and come back to this one on a machine with a GPU.");
    }
    auto starting =
        std::async(std::launch::async, start_simulator_worker, std::cref(submission.toolkit));
    const JointModules* joint = early.is_joint ? joint_modules(early) : nullptr;
    if (joint != nullptr && !joint->gpu.build.succeeded) return {.failed_build = joint->gpu.build};
    ExerciseModule module =
        joint != nullptr && joint->simulator
            ? *joint->simulator
            : build_for_simulator(module_request(submission, submission.source));
    Contestant contestant =
        enter(submission, DeviceKind::simulator, starting.get(), std::move(module));
    if (contestant.trial) contestant.trial->run_through(Tier::counted);
    return contestant;
  } catch (const Error& error) {
    return {.obstacle = error};
  }
}

}  // namespace pmpp
