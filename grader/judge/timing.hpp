#pragma once

#include <future>

#include "grader/judge/check.hpp"
#include "grader/judge/rival.hpp"

// The times of a pass.
namespace pmpp {

/// The reference solution and the peer. They get ready in the background.
class Rivals {
 public:
  Rivals(const Course& course, const Submission& submission);

  /// Measures on the GPU. A timed call that goes wrong shows in the trial's outcome.
  void time_beside(Trial& trial, bool each_size, Result& result);

 private:
  const Course& course_;
  const Submission& submission_;
  std::future<Rival> reference_;
  std::future<Rival> peer_;
  std::vector<std::future<void>> leaving_;
};

/// From the simulator's counts.
void estimate_times(const Submission& submission, const Trial& trial, const CheckOptions& options,
                    Result& result);

}  // namespace pmpp
