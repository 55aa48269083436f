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
};

/// Exported by the simulator as `extern "C" const Control* pmpp_simulator_control()`.
inline constexpr const char* control_symbol = "pmpp_simulator_control";

}  // namespace pmpp::simulator
