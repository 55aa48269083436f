#pragma once

#include <deque>
#include <optional>

#include "grader/batch/plan.hpp"
#include "grader/cases/case_store.hpp"
#include "grader/judge/gpu_share.hpp"
#include "grader/judge/machine.hpp"
#include "grader/sandbox/sandbox.hpp"
#include "grader/toolchain/toolkit.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::batch {

/// This machine, set up to check strangers' files on the assignment's device and no other.
class Bench {
 public:
  /// One GPU, or the simulator.
  struct Station {
    Toolkit toolkit;
    worker::Gpu gpu;
    // Half is left for the workers' own contexts, and for what students allocate.
    GpuShare share{Quota(gpu.free_bytes / 2.0)};
  };

  /// Where one student's files are checked in turn. While they pass, they share a sandbox and a GPU
  /// worker, since the driver starts only a few a second.
  struct Seat {
    fs::path own_files;
    std::size_t station = 0;
    std::optional<Sandbox> sandbox;
    std::optional<StartedWorker> worker;
  };

  /// Without a `confinement` it takes the best there is. Throws an Error if there is none, or if
  /// the device does not work.
  Bench(const Plan& plan, std::optional<Confinement> confinement, int cores = 1);

  std::size_t stations() const { return stations_.size(); }
  /// How many students to check at once.
  std::size_t seats() const;
  /// Any number of threads may call this.
  Result check(const Part& part, const fs::path& file, Seat& seat, CaseStore& cases, bool timed);
  std::map<std::string, std::string> origin(const Item& item, std::size_t station) const;

 private:
  void find_gpus(const Toolkit& toolkit);

  const Plan& plan_;
  const std::size_t cores_;
  // A build has several compilers. If all students built at once, all would then want the GPU.
  Quota builds_{std::max(4.0, cores_ / 2.0)};
  SandboxPolicy policy_;
  std::deque<Station> stations_;
};

}  // namespace pmpp::batch
