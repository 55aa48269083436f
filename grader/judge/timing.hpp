#pragma once

#include <atomic>
#include <future>

#include "grader/judge/check.hpp"
#include "grader/judge/rival.hpp"

// The times of a pass.
namespace pmpp {

/// The reference solution and the peer. They get ready in the background.
class Rivals {
 public:
  /// Starts the reference solution.
  Rivals(const Course& course, const Submission& submission);

  /// Not before a pass is likely, since a peer can take many seconds to build.
  void start_peer();
  /// Their workers end in the background.
  void dismiss();

  /// Measures on the GPU. A timed call that goes wrong shows in the trial's outcome.
  void time_beside(Trial& trial, bool each_size, Result& result);

 private:
  std::future<void> start(Rival& rival, Rival (*make)(const Course&, const Submission&));

  const Course& course_;
  const Submission& submission_;
  std::atomic<bool> is_dismissed_ = false;
  Rival reference_;
  Rival peer_;
  // Each holds the last thing that was begun for its rival.
  std::future<void> reference_busy_;
  std::future<void> peer_busy_;
};

/// From the simulator's counts.
void estimate_times(const Submission& submission, const Trial& trial, const CheckOptions& options,
                    Result& result);

}  // namespace pmpp
