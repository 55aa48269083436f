#pragma once

#include "grader/estimate/gpu_model.hpp"
#include "grader/judge/trial.hpp"

// Exercises in which the student moves a whole program to the GPU, stage by stage.
namespace pmpp {

/// Adds to `result` what the simulator's counted call shows: stages that are still on the CPU, and
/// too many bytes transferred.
void judge_pipeline(const Submission& submission, const Trial& simulated, Result& result);

/// Times one more call, at the largest size that has passed. Empty if it went wrong.
std::optional<Stages> measure_stages(const Submission& submission, Trial& on_gpu);

/// Scales the counted call up to the benchmark size. Empty if it had no stage, kernel or copy.
std::optional<Stages> estimate_stages(const Submission& submission, const Trial& simulated,
                                      const GpuModel& model);

}  // namespace pmpp
