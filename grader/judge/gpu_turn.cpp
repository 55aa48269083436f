#include "grader/judge/gpu_turn.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "grader/judge/machine.hpp"
#include "grader/support/clock.hpp"
#include "grader/support/paths.hpp"

namespace pmpp {
namespace {

// The holder may have been suspended with Ctrl-Z.
constexpr double patience_seconds = 120;

}  // namespace

GpuTurn::GpuTurn(const Toolkit& toolkit, bool alone) {
  const fs::path file = cache_folder() / "gpus" / (gpu_identity(toolkit) + ".lock");
  lock_ = Descriptor(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  const Stopwatch clock;
  while (flock(lock_.get(), LOCK_NB | (alone ? LOCK_EX : LOCK_SH)) != 0 && errno == EWOULDBLOCK &&
         clock.seconds() < patience_seconds) {
    usleep(2000);
  }
}

}  // namespace pmpp
