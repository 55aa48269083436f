#pragma once

#include <cstddef>

// How the worker steers the simulator. Everything else reaches it as ordinary CUDA runtime calls.
// Settings and reports cross as the JSON of findings/simulation.hpp.
namespace pmpp::simulator {

/// A whole program has no worker: the simulator then reads its settings from the file that this
/// environment variable names.
inline constexpr const char* settings_variable = "PMPP_SIMULATOR_SETTINGS";

/// One pointer argument of `solve`.
struct Argument {
  const char* name;
  std::size_t bytes;
  std::size_t element_bytes;
  const void* contents;  // `bytes` bytes to start from: the input, or an output's poison
  bool initialized;      // false for an output
  bool read_only;
  bool pinned;  // in host memory that the GPU can reach, instead of on the device
};

struct Control {
  /// Called before the student's module is loaded, and again before each call of `solve`.
  /// Starts a fresh report.
  void (*begin)(const char* settings_json);
  /// Returns 256-byte aligned device memory, which lives until `end`.
  void* (*add_argument)(const Argument& argument);
  /// Finishes all queued work and copies an argument out. If it is `compared`, uninitialised
  /// values that a kernel stored in it become a finding.
  void (*read_argument)(const void* device_pointer, void* destination, bool compared);
  /// Returns the report, valid until the next `begin`.
  const char* (*end)();

  /// Around a call of `solve`. The end returns its operations, as text that lasts until the next.
  void (*begin_trace)();
  const char* (*end_trace)();
  /// Adds an MPI call to the trace, if there is one.
  void (*trace_message)(const char* call, bool receives);
  /// Likewise a stage of host code that has just ended.
  void (*trace_stage)(const char* name, double seconds);
  /// Returns the student's line that host code is at, and writes its file's name.
  int (*locate)(char* file, std::size_t size);
  /// Moves a message of NCCL's to or from device memory, as work in a stream that the host does not
  /// wait for. False if that failed, and then there is a finding.
  bool (*carry)(const char* call, void* to, const void* from, std::size_t bytes, bool to_device,
                void* stream);
};

/// Exported by the simulator as `extern "C" const Control* pmpp_simulator_control()`.
inline constexpr const char* control_symbol = "pmpp_simulator_control";

}  // namespace pmpp::simulator
