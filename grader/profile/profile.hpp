#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/estimate/occupancy.hpp"
#include "grader/judge/check.hpp"
#include "grader/profile/nsight.hpp"
#include "grader/profile/resources.hpp"

namespace pmpp {

struct KernelProfile {
  /// All of its launches added up, with the shape and samples of the costliest. Worst line first.
  LaunchRecord record;
  std::optional<Resources> resources;  // unknown if the toolkit cannot assemble for the GPU
  Occupancy occupancy;
  NsightFigures nsight;
};

struct Profile {
  Result checked;                      // on the simulator
  std::vector<KernelProfile> kernels;  // costliest first; none if the counted case did not run
  std::string gpu_name;                // that resources and occupancy are for
  bool gpu_is_model = false;
  std::string nsight_case;
  std::optional<Error> no_nsight;  // why its figures are missing, if they were wanted
};

/// A rough weight, in cycles of one SM, by which kernels and lines are ranked.
double cost_of(const Counts& counts);

/// Throws a UsageError if the file cannot be read.
Profile profile(const Course& course, const Exercise& exercise, const fs::path& file,
                const CheckOptions& options, bool with_nsight);

/// Calls `solve` once on the GPU, for a profiler to watch. Throws an Error if that fails.
void call_once(const Course& course, const Exercise& exercise, const fs::path& file);

}  // namespace pmpp
