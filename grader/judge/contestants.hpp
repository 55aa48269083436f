#pragma once

#include <future>
#include <memory>

#include "grader/judge/trial.hpp"
#include "grader/judge/upload_ahead.hpp"

// Building a submission and starting its worker, side by side.
namespace pmpp {

/// How far a submission got on one device. It has a trial, a failed build or an obstacle.
struct Contestant {
  std::unique_ptr<Quota::Claim> room;  // outlives the trial
  std::unique_ptr<Trial> trial;
  std::optional<Build> failed_build;
  std::optional<Error> obstacle;
  std::string gpu_name;
  int capability = 0;
  std::uint64_t free_bytes = 0;
  bool has_used_worker = false;
};

/// For workers whose streams are not timed against each other. With one queue to the GPU instead of
/// eight, the driver starts and ends over twice as many a second.
Toolkit with_quick_start(Toolkit toolkit, const Exercise& exercise);

ModuleRequest module_request(const Submission& submission, const StudentSource& source);

/// A build that begins while CUDA starts, for the GPU that is expected.
struct EarlyBuild {
  int capability = 0;  // 0 if there is none
  bool is_joint = false;
  std::shared_future<JointModules> modules;
};

/// One for the simulator too, if that is likely to work.
EarlyBuild begin_joint_build(const Submission& submission);

/// Work for a GPU worker whose module is still being built.
using Meanwhile = std::function<void(StartedWorker& worker, const Wait& is_built)>;

/// Starts a GPU worker, unless the spare one will do, while the module builds. Throws an Error if
/// there is no GPU that will do.
std::pair<StartedWorker, ExerciseModule> start_and_build(const ModuleRequest& request,
                                                         int minimum_capability,
                                                         std::optional<StartedWorker> spare = {},
                                                         EarlyBuild early = {},
                                                         const Meanwhile& meanwhile = {});

/// No case has run yet.
Contestant enter_gpu(const Submission& submission, const EarlyBuild& early = {},
                     const Meanwhile& meanwhile = {}, bool optimise_machine_code = true);
/// The cases that the simulator examines have run. If a joint build fails, so does this.
Contestant enter_simulator(const Submission& submission, const EarlyBuild& early = {});

}  // namespace pmpp
