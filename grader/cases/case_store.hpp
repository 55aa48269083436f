#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "grader/cases/expectation.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

/// A case's inputs and, unless it is large, every expected value.
class PreparedCase {
 public:
  PreparedCase(const Task& task, const Case& planned, std::uint64_t seed)
      : instance(task, planned, seed), task_(task) {}

  /// For a call on this window. The first few are kept, since a whole class gets the same ones.
  std::shared_ptr<const Expectation> expect(const Offsets& window) const;

  Instance instance;
  std::optional<Expectation> expectation;

 private:
  const Task& task_;
  mutable std::mutex keeping_;
  mutable std::map<Offsets, std::shared_ptr<const Expectation>> kept_;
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
  bool is_preparing() const { return busy_threads_ > 0; }
  /// Whether get() would answer at once.
  bool is_made(const Case& planned) const { return slots_[&planned - cases_.data()].ready; }

 private:
  struct Slot {
    std::mutex making;
    std::atomic<bool> ready = false;
    std::optional<PreparedCase> prepared;
  };
  void make(const Case& planned, Slot& slot) const;
  void make_in_background(std::vector<const Case*> wanted);

  const Task& task_;
  std::uint64_t seed_;
  fs::path golden_folder_;
  std::vector<Case> cases_;
  std::deque<Slot> slots_;
  std::once_flag began_;
  std::atomic<int> busy_threads_ = 0;
  std::vector<std::jthread> background_;
};

/// The last large case of each variant.
std::vector<const Case*> top_rungs(const std::vector<const Case*>& ascending);

/// Whether this machine has the free RAM to make and check the case.
bool fits_host_memory(const Case& planned);

}  // namespace pmpp
