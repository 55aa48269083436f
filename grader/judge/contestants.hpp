#pragma once

#include <memory>

#include "grader/judge/trial.hpp"

// Building a submission and starting its worker, side by side.
namespace pmpp {

/// How far a submission got on one device. It has a trial, a failed build or an obstacle.
struct Contestant {
  std::unique_ptr<GpuShare::Reservation> room;  // outlives the trial
  std::unique_ptr<Trial> trial;
  std::optional<Build> failed_build;
  std::optional<Error> obstacle;
  std::string gpu_name;
  int capability = 0;
  bool has_used_worker = false;
};

ModuleRequest module_request(const Submission& submission, const StudentSource& source);

/// Starts a GPU worker, unless the spare one will do, while the module builds. Throws an Error if
/// there is no GPU that will do.
std::pair<StartedWorker, ExerciseModule> start_and_build(const ModuleRequest& request,
                                                         int minimum_capability,
                                                         std::optional<StartedWorker> spare = {});

/// No case has run yet.
Contestant enter_gpu(const Submission& submission, bool optimise_machine_code = true);
/// The cases that the simulator examines have run.
Contestant enter_simulator(const Submission& submission);

}  // namespace pmpp
