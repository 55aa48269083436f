#pragma once

#include <memory>
#include <vector>

#include "grader/cases/case_store.hpp"

namespace pmpp {

/// What the application costs without a GPU, in seconds.
struct CpuBaseline {
  double serial = 0;     // loading the inputs from files and storing the results in files
  double cpu = 0;        // the computation on one core
  double cpu_share = 1;  // below 1, `cpu` was timed on this part of the job and scaled up
  double all_cores = 0;
  int cores = 1;
};

/// Measured once for each machine.
CpuBaseline cpu_baseline(CaseStore& cases, const Case& planned);

/// A problem as a program without a GPU runs it: load, compute, store.
class CpuApplication {
 public:
  CpuApplication(const Task& task, const Instance& instance);

  /// Each returns its time. Files live in memory, as if the system had them cached.
  double load();
  double compute(CpuRun& run);
  double store() const;

  /// One pointer per argument; null unless it is compared.
  std::vector<void*> results() const;

 private:
  const Task& task_;
  const Instance& instance_;
  Arguments arguments_;
  std::vector<std::unique_ptr<std::byte[]>> buffers_;
};

}  // namespace pmpp
