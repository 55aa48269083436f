#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "grader/worker/child/array_argument.hpp"
#include "grader/worker/child/timer.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::worker {

/// Carries out pmpp's requests.
class Server {
 public:
  Reply serve(const Request& request, std::vector<Descriptor> descriptors);

 private:
  Reply handle(const Start& request);
  Reply handle(const Join& request);
  Reply handle(const LoadSupport& request);
  Reply handle(const MeasureCeilings& request);
  Reply handle(const LoadModule& request);
  Reply handle(const Stage& request);
  Reply handle(const Call& request);
  Reply handle(const Fetch& request);
  Reply handle(const MeasureTransfers& request);
  Reply handle(const Upload& request);
  Reply handle(const Renew& request);

  std::vector<std::uint64_t> prepare_arguments(const Call& call);
  void call_solve(std::vector<std::uint64_t>& values, bool traced, CallReport& report);

  std::vector<Descriptor> descriptors_;  // that came with the request in hand
  SharedMemory activity_;
  Gpu gpu_;
  const simulator::Control* simulator_ = nullptr;
  std::optional<Timer> timer_;
  void (*call_solve_)(void** arguments) = nullptr;
  std::string settings_;  // of CUDA and the process, before the module was loaded
  Uploads uploads_;
  Stage stage_;
  std::vector<std::unique_ptr<ArrayArgument>> arrays_;  // null for a scalar
};

}  // namespace pmpp::worker
