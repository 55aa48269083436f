#pragma once

#include <string>
#include <vector>

#include "grader/findings/operation.hpp"

namespace pmpp {

/// One row of a pipeline's analysis: all the runs of one stage, or of one size of copy.
struct Step {
  enum class Place { cpu, gpu, copy_in, copy_out, other };
  Place place = Place::other;
  std::string name;         // of a CPU stage or a kernel
  std::uint64_t bytes = 0;  // of one copy
  int runs = 0;
  double seconds = 0;  // of all runs

  /// "denoise", "3 copies of 12 MB"
  std::string title() const;
  /// "on the CPU", "to the GPU"
  const char* place_text() const;
};

/// Amdahl's law for each step of one call of `solve`.
struct Stages {
  std::string case_name;
  std::string estimated_for;  // a GPU model's name; empty if the times were measured
  std::vector<Step> steps;    // in the order of their first runs; never empty

  double seconds() const;
  double share(const Step& step) const { return step.seconds / seconds(); }
  /// The speedup of the whole if this step took no time.
  double ceiling(const Step& step) const;
  /// The longest step.
  const Step& next() const;
  /// What to do about it.
  std::string advice() const;
};

/// Groups the stages, kernels and copies. Each lasts from its `start` to its `end`.
std::vector<Step> group_steps(const std::vector<Operation>& operations);

}  // namespace pmpp
