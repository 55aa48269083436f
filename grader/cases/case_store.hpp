#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "grader/cases/expectation.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

/// A case's inputs and, unless it is large, every expected value.
struct PreparedCase {
  Instance instance;
  std::optional<Expectation> expectation;
};

/// The cases of one check. Each is made once, when first wanted, for the GPU and the simulator
/// alike.
class CaseStore {
 public:
  /// Reads the golden case at once, and throws if its files are missing or damaged.
  CaseStore(const Task& task, std::uint64_t seed, fs::path golden_folder);

  const Task& task() const { return task_; }
  const std::vector<Case>& cases() const { return cases_; }
  /// `planned` must be an element of cases().
  const PreparedCase& get(const Case& planned);

  /// Makes the cases up to this tier in the background, while nvcc runs.
  void prepare_ahead(Tier last);

 private:
  struct Slot {
    std::mutex making;
    bool ready = false;
    std::optional<PreparedCase> prepared;
  };
  void make(const Case& planned, Slot& slot) const;

  const Task& task_;
  std::uint64_t seed_;
  fs::path golden_folder_;
  std::vector<Case> cases_;
  std::deque<Slot> slots_;
  std::jthread background_;
};

/// Whether this machine has the free RAM to make and check the case.
bool fits_host_memory(const Case& planned);

}  // namespace pmpp
