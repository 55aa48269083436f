#pragma once

#include <cstddef>

// Between the worker and the ranks' library. That library is this folder, compiled on first use
// against the machine's Open MPI, so that nothing which CMake builds needs MPI.
namespace pmpp::ranks {

/// What a call does with messages, as far as overlap goes.
enum Traffic { quiet = 0, sends = 1, receives = 2, exchanges = sends | receives };

/// What the worker does for the library.
struct Host {
  /// Around each call that may wait for other ranks. `peer` is negative unless it is just one.
  void (*enter)(const char* call, int peer, Traffic traffic);
  void (*leave)();
  /// Ends the process. The student is told that `call` failed, and why.
  void (*fail)(const char* call, const char* reason);
  /// Simulator only: see simulator::Control.
  bool (*carry)(const char* call, void* to, const void* from, std::size_t bytes, bool to_device,
                void* stream);
};

/// What the library does for the worker.
struct Job {
  void (*barrier)();
};

/// Exported as `extern "C" const Job* pmpp_join(const Host*)`, which starts MPI.
inline constexpr const char* join_symbol = "pmpp_join";

}  // namespace pmpp::ranks
