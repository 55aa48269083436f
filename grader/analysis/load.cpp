#include "grader/analysis/load.hpp"

#include "grader/support/clock.hpp"
#include "grader/support/host.hpp"

namespace pmpp {

// A load average would be the whole host's, in a container. So a thread on each core watches the
// clock, and a gap between two looks means that something else had that core.
bool cores_are_busy() {
  constexpr double probe_seconds = 0.02;
  constexpr double longest_look_seconds = 200e-6;
  const int cores = usable_cores();
  double running = 0;
  const Stopwatch clock;
#pragma omp parallel num_threads(cores) reduction(+ : running)
  for (double last = clock.seconds(); last < probe_seconds;) {
    const double now = clock.seconds();
    if (now - last < longest_look_seconds) running += now - last;
    last = now;
  }
  return running < 0.7 * cores * probe_seconds;
}

}  // namespace pmpp
