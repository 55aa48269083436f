#pragma once

namespace pmpp {

/// While this lives, no descendant of this process can outlast it, however it detaches, and
/// Ctrl-C, SIGTERM or a closed terminal ends them all and removes temporary folders first.
class CleanShutdown {
 public:
  CleanShutdown();
  CleanShutdown(const CleanShutdown&) = delete;
  CleanShutdown& operator=(const CleanShutdown&) = delete;
  ~CleanShutdown();
};

/// Never returns once a signal has begun the shutdown, so that a child that we killed ourselves is
/// neither reported as a crash nor started again.
void wait_if_shutting_down();

}  // namespace pmpp
