#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/judge/machine.hpp"
#include "grader/run/program.hpp"
#include "grader/support/error.hpp"
#include "grader/support/process.hpp"

namespace pmpp {

struct RunRequest {
  ProgramFiles files;
  std::vector<std::string> arguments;
  DeviceChoice device = DeviceChoice::automatic;
  std::uint64_t seed = 0;
  bool optimised_only = false;       // do not rehearse launches with the -G build
  bool capture_output = false;       // keep standard output in the result instead of passing it on
  std::function<void()> when_built;  // if set, called before the program gets the terminal
};

struct RunResult {
  bool simulated = false;
  std::optional<Error> no_gpu;       // why the simulator stands in, if it was not asked for
  std::optional<ExitStatus> status;  // none if it did not compile, or the simulator had to stop it
  std::string output;
  std::vector<Finding> findings;  // the compiler's, then the simulator's
  std::vector<LaunchRecord> launches;

  /// pmpp's own: the program's, or 1 where that is 0 and there is an error, or 3 if unsupported.
  int exit_code() const;
};

/// Builds a whole program and runs it once, with our standard streams.
RunResult run_program(const Toolkit& toolkit, const RunRequest& request);

}  // namespace pmpp
