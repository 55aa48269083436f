#include "grader/judge/contest.hpp"

#include <fmt/core.h>

#include "grader/judge/gpu_turn.hpp"
#include "grader/judge/miscompilation.hpp"
#include "grader/support/host.hpp"

namespace pmpp {
namespace {

const Case& largest_case(const Submission& submission) {
  return *std::ranges::max_element(submission.cases.cases(), {}, gpu_bytes_for);
}

void run_on_gpu(const Submission& submission, Tier last, Contestant& gpu) {
  if (!gpu.trial) return;
  gpu.trial->run_through(std::min(last, Tier::medium));
  if (last < Tier::large || !gpu.trial->outcome().is_clean()) return;
  if (submission.shared_gpu != nullptr && !gpu.room) {
    gpu.room = std::make_unique<Quota::Claim>(submission.shared_gpu->room,
                                              gpu_bytes_for(largest_case(submission)));
    gpu.trial->look_at_free_memory();
  }
  gpu.trial->run_through(last);
}

// Nobody fails on the word of a process that another file has run in.
void retry_in_new_worker(const Submission& submission, const EarlyBuild& early, Tier last,
                         Contestant& gpu, const Contestant& simulator) {
  if (!gpu.trial || !gpu.has_used_worker || gpu.trial->outcome().is_clean()) return;
  if (simulator.trial &&
      std::ranges::any_of(simulator.trial->outcome().findings, is_proof_without_gpu))
    return;
  gpu.trial.reset();
  gpu.room.reset();
  gpu = enter_gpu(submission, early);
  run_on_gpu(submission, last, gpu);
}

// True if that passed, and has taken the first trial's place.
bool retry_unoptimised(const Submission& submission, Tier last, Contestant& gpu,
                       const Contestant& simulator) {
  if (!gpu.trial || !may_be_miscompiled(*gpu.trial, simulator)) return false;
  Contestant again = enter_gpu(submission, {}, {}, false);
  run_on_gpu(submission, last, again);
  if (!again.trial || !again.trial->outcome().is_clean()) return false;
  gpu = std::move(again);
  return true;
}

}  // namespace

bool is_proof_without_gpu(const Finding& finding) {
  const bool shows_on_gpu = finding.kind == "wrong-output" || finding.kind == "launch" ||
                            finding.kind == "crash" ||
                            (finding.kind == "timeout" && finding.cause != "deadlock");
  return finding.severity == Severity::error && !shows_on_gpu;
}

void Contest::run(const Course& course, const Submission& submission, const CheckOptions& options) {
  const bool gpu_wanted = options.device != DeviceChoice::simulator;
  const EarlyBuild early = gpu_wanted ? begin_joint_build(submission) : EarlyBuild();
  auto examining = std::async(std::launch::async, enter_simulator, std::cref(submission), early);

  // Starting the rivals holds up a verdict that someone may be waiting for, and takes memory.
  const auto may_work_ahead = [&](std::uint64_t free_bytes) {
    return options.timed && !options.on_pass &&
           fits_with_room_to_spare(largest_case(submission), free_bytes);
  };
  const auto while_building = [&](StartedWorker& worker, const Wait& is_built) {
    const bool is_one_of_many = options.cases != nullptr;
    if (is_one_of_many || worker.gpu.is_exclusive || !has_spare_cores() || is_built(0)) return;
    if (may_work_ahead(worker.gpu.free_bytes)) rivals.emplace(course, submission);
    const GpuTurn turn(submission.toolkit, false);
    upload_ahead(worker, submission.cases, large_cases(submission.cases), is_built);
  };
  if (gpu_wanted) gpu = enter_gpu(submission, early, while_building);
  if (options.device == DeviceChoice::gpu && gpu.obstacle) throw Error(*gpu.obstacle);
  std::optional<GpuTurn> turn;
  if (gpu.trial) turn.emplace(submission.toolkit, false);
  run_on_gpu(submission, std::min(options.last_tier, Tier::counted), gpu);
  if (gpu.trial && gpu.trial->outcome().is_clean() && may_work_ahead(gpu.free_bytes)) {
    if (!rivals) rivals.emplace(course, submission);
    rivals->start_peer();
  }
  run_on_gpu(submission, options.last_tier, gpu);
  simulator = examining.get();
  // The build may have failed only for a GPU that is old, or no longer there.
  if (early.is_joint && simulator.failed_build && (!gpu.failed_build || gpu.capability < 80))
    simulator = enter_simulator(submission);
  retry_in_new_worker(submission, early, options.last_tier, gpu, simulator);
  miscompiled = retry_unoptimised(submission, options.last_tier, gpu, simulator);

  // Code that needs a newer GPU than this one gets the simulator's verdict.
  if (gpu.failed_build && simulator.trial && gpu.capability < 80 &&
      options.device != DeviceChoice::gpu) {
    gpu = {.obstacle =
               Error(fmt::format("This file needs a newer GPU than the {}.", gpu.gpu_name))};
  }
}

}  // namespace pmpp
