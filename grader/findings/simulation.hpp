#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/findings/launch_record.hpp"

namespace pmpp {

/// The device code of one .cu file.
struct SimulatedModule {
  std::string ptx;        // path of the optimised PTX, which gives results and counts
  std::string debug_ptx;  // path of the -G PTX, which gives findings too; may be empty
};

/// What the grader asks of the simulator.
struct SimulationSettings {
  std::vector<SimulatedModule> modules;
  std::vector<std::string> student_folders;  // a file under one of these is the student's own
  std::uint64_t seed = 0;                    // orders blocks and warps
  std::uint64_t instruction_limit = 0;       // warp instructions in one call; 0 means none
  bool examine = true;                       // run the checks and counters
  bool count = false;                        // run the counters even without `examine`
  bool examine_debug = true;                 // also run each launch's -G PTX, on a snapshot
  std::vector<std::string> tolerated_races;  // arguments that may race by design
  std::string report_file;                   // for whole programs: where the report is kept
  bool is_whole_program = false;             // set by the simulator: there is no `solve`
};

/// What the simulator saw in one call of `solve`, or in one whole program.
struct SimulationReport {
  std::vector<Finding> findings;
  std::vector<LaunchRecord> launches;
  std::optional<Finding> unsupported;  // when set, nothing after that point can be trusted
  std::uint64_t instructions = 0;
};

}  // namespace pmpp
