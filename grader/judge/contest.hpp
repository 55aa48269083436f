#pragma once

#include "grader/judge/contestants.hpp"
#include "grader/judge/timing.hpp"

namespace pmpp {

/// A submission on the GPU and the simulator at once.
struct Contest {
  std::optional<Rivals> rivals;  // may have set out already, if a pass was likely
  Contestant gpu;
  Contestant simulator;
  bool miscompiled = false;  // the GPU's trial is of unoptimised code

  /// Runs all cases on the GPU, if there is one, and on the simulator those that it examines.
  void run(const Course& course, const Submission& submission, const CheckOptions& options);
};

/// A GPU would show such a failure too. If it does not, the simulator may just differ from it: in
/// speed, in last bits, or in what it says of the device.
bool needs_gpu_to_confirm(const Finding& finding);

}  // namespace pmpp
