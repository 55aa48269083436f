#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/runtime/timeline.hpp"

namespace pmpp::simulator {

/// Pinned or managed bytes that a queued copy or kernel uses.
struct PendingUse {
  const Object* object = nullptr;
  bool writes = false;
  std::uint64_t first = 0;  // offsets into the object
  std::uint64_t end = 0;
  std::vector<bool> bytes;  // which of them, by offset; empty for all
  StreamOrder order;
  std::string operation;  // such as "cudaMemcpyAsync"
  SourceLine where;
};

/// Catches host code that uses memory without having waited for the GPU's work on it. The simulator
/// has done that work already, so the values would look right: its pages are protected instead.
class HostGuard {
 public:
  void add(PendingUse use);
  /// An observer that notes what kernels use. After each launch, call `add_kernel_uses`.
  std::unique_ptr<Observer> make_observer();
  /// Returns whether the kernel wrote anything that the host can read in place.
  bool add_kernel_uses(const Launch& launch, const SourceLine& where);

  /// Protects whatever `host` has not waited for. Lower it before the simulator touches memory.
  void raise(const Moment& host);
  void lower();

  /// Returns false unless the fault is the guard's doing. Otherwise the access may be tried again,
  /// and `broken` is set if it was a mistake rather than a neighbour on the same page.
  bool handle_fault(std::uint64_t address, std::optional<PendingUse>& broken);

 private:
  class KernelUses;

  std::deque<PendingUse> uses_;
  std::vector<PendingUse> kernel_uses_;
  bool kernel_signals_host_ = false;
  std::set<std::uint64_t> readable_pages_;  // since `raise`, after a fault beside a written byte
};

}  // namespace pmpp::simulator
