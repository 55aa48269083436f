#pragma once

#include <optional>
#include <vector>

#include "grader/cases/case_store.hpp"
#include "grader/findings/operation.hpp"
#include "grader/findings/simulation.hpp"
#include "grader/judge/gpu_share.hpp"
#include "grader/judge/machine.hpp"
#include "grader/support/error.hpp"

namespace pmpp {

/// Two patterns, so that no answer can rest on what outputs hold. As floats they are NaN and 1e36.
inline constexpr std::uint8_t poisons[] = {0xFF, 0x7B};

struct CallPlan {
  Offsets window;
  std::uint8_t poison = poisons[0];
  bool timed = false;
  bool skip_launches = false;
  bool compare = true;
  bool may_be_slow = false;  // reaching the instruction limit would then prove no endless loop
  std::optional<SimulationSettings> simulation;
  bool traced = false;
};

/// The bare facts about one call of `solve`.
struct Attempt {
  CallPlan plan;
  worker::CallReport report;
  worker::Activity activity;
  worker::Client::Output output;
  SimulationReport simulation;
  std::optional<Mismatch> mismatch;
  std::optional<worker::Stopped> stopped;
  std::optional<Error> worker_failure;      // the worker's own CUDA call failed
  std::optional<Finding> miscommunication;  // the deadlock or failed MPI call that stopped ranks
  std::vector<Operation> operations;        // of a traced call, rank after rank

  /// Whether the worker is dead, or its CUDA context spoilt.
  bool ends_session() const { return stopped || worker_failure || report.fault != 0; }
};

/// One worker, or one for each rank, with one module loaded.
class Session {
 public:
  Session(StartedWorker worker, const Task& task, double time_limit_seconds, std::uint64_t seed);

  /// From now on, calls of `solve` and large uploads wait for their turn on it.
  void share_gpu(GpuShare& gpu) { shared_gpu_ = &gpu; }

  /// Static constructors run here, so this too can throw worker::Stopped.
  worker::Loaded load(const fs::path& library, const std::optional<SimulationSettings>& simulation);
  Attempt attempt(const PreparedCase& prepared, const CallPlan& plan);
  worker::Transfers measure_transfers(const Instance& instance);
  /// By argument, the bytes of the outputs that the last attempt fetched to compare.
  std::vector<std::string> results() const;

  /// By pmpp's own clock, with all that the worker does around `solve`.
  double last_call_seconds() const { return last_call_seconds_; }
  int calls_made() const { return calls_made_; }
  StartedWorker& worker() { return worker_; }

 private:
  worker::Limits limits_for(double case_bytes, bool simulated) const;
  void stage(const Instance& instance);
  std::optional<Mismatch> compare(const PreparedCase& prepared, const Attempt& attempt,
                                  const worker::Limits& limits);

  StartedWorker worker_;
  const Task& task_;
  double time_limit_seconds_;
  Random sampler_;
  GpuShare* shared_gpu_ = nullptr;
  const Instance* staged_ = nullptr;
  std::vector<SharedMemory> results_;  // per argument
  int calls_made_ = 0;
  double last_call_seconds_ = 0;
};

/// What a student may allocate on the GPU in a case that moves this many bytes.
std::uint64_t device_allowance(double case_bytes);

}  // namespace pmpp
