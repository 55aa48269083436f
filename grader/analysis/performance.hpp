#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/analysis/amdahl.hpp"
#include "grader/analysis/cpu_baseline.hpp"
#include "grader/analysis/spread.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp {

/// Another program's time on the same job.
struct Comparison {
  std::string name;
  double seconds = 0;
  double ratio = 0;  // the median of the student's time over this one's, in alternating runs
  double witnessed_ratio = 0;  // the same, with no time believed that pmpp's own clock rules out
};

/// The times of one exercise at one benchmark size, in seconds, and what follows from them.
struct Performance {
  std::string case_name;
  Work work;
  CpuBaseline host;

  std::string gpu_name;
  bool estimated = false;  // then `gpu`, `transfers` and `ceilings` come from a model
  Spread gpu;
  worker::Transfers transfers;  // zero where `solve` does its own copies
  bool solve_copies = false;
  worker::Ceilings ceilings;
  std::optional<Comparison> reference;  // the course's solution
  std::optional<Comparison> peer;
  std::string peer_missing;  // why a capstone's peer was not timed
  std::string slowdown;      // a caution, if the GPU has been much faster before

  double kernel_speedup() const { return host.cpu / gpu.median; }
  double speedup_over_all_cores() const { return host.all_cores / gpu.median; }
  double parallel_fraction() const { return host.cpu / (host.serial + host.cpu); }
  Amdahl law() const { return amdahl(parallel_fraction(), kernel_speedup()); }
  double transfer_seconds() const { return transfers.in_seconds + transfers.out_seconds; }
  double application_seconds() const { return host.serial + transfer_seconds() + gpu.median; }
  double with_transfers() const { return (host.serial + host.cpu) / application_seconds(); }
  double bytes_per_second() const { return work.bytes / gpu.median; }
  double flops_per_second() const { return work.flops / gpu.median; }

  /// One sentence on what limits the application now.
  std::string limit() const;
  /// Reasons not to trust these times.
  std::vector<std::string> cautions() const;
};

}  // namespace pmpp
