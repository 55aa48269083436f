#pragma once

#include "grader/estimate/extrapolation.hpp"
#include "grader/estimate/gpu_model.hpp"

namespace pmpp {

/// An estimate of the time that all of a kernel's launches take. docs/estimates.md has the model.
double estimate_seconds(const KernelLoad& load, const GpuModel& model);

}  // namespace pmpp
