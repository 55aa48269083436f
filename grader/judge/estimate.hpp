#pragma once

#include <optional>

#include "grader/estimate/extrapolation.hpp"
#include "grader/estimate/gpu_model.hpp"
#include "grader/judge/trial.hpp"

namespace pmpp {

/// The time that these calls' kernels would take in a call that does `target` work.
double estimate_kernels(const CountedCall& smaller, const CountedCall& larger, const Work& target,
                        const GpuModel& model);

/// The speed of a trial that has passed on the simulator, at the benchmark size: the host's times
/// are measured, and the GPU's estimated. Empty if the counted case did not run. A `size` takes
/// the place of the benchmark size.
std::optional<Performance> estimate_performance(const Submission& submission, const Trial& trial,
                                                const GpuModel& model, const Case* size = nullptr);

}  // namespace pmpp
