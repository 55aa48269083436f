#include "grader/judge/gpu_turn.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "grader/support/clock.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"

namespace pmpp {
namespace {

// The holder may have been suspended with Ctrl-Z.
constexpr double patience_seconds = 120;

std::string gpu_identity(const Toolkit& toolkit) {
  constexpr std::string_view setting = "CUDA_VISIBLE_DEVICES=";
  std::string visible = environment_value("CUDA_VISIBLE_DEVICES");
  for (const std::string& given : toolkit.environment) {
    if (given.starts_with(setting)) visible = given.substr(setting.size());
  }
  // Under Slurm, each task's GPU may be called 0.
  return digest({host_identity(), visible.empty() ? "0" : visible.substr(0, visible.find(',')),
                 environment_value("SLURM_JOB_GPUS")});
}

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
