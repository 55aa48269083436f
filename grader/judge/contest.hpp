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

/// Whether the simulator's finding fails a file that passes on a GPU. Where the GPU would have
/// shown it too, the simulator may just differ: in speed, in last bits, or in what it says of the
/// device.
bool is_proof_without_gpu(const Finding& finding);

}  // namespace pmpp
