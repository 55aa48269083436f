#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/findings/simulation.hpp"
#include "grader/toolchain/student_source.hpp"

namespace pmpp {

/// A student's exercise as a shared object with no CUDA runtime in it, so that it loads against the
/// real one or the simulator's. It exports `__pmpp_signature` and `__pmpp_call` for the worker.
struct ExerciseModule {
  Build build;
  SimulatedModule ptx;  // of a simulator build

  fs::path library() const;
};

struct ModuleRequest {
  const Toolkit& toolkit;
  const StudentSource& source;
  std::vector<std::string> parameter_types;  // that `solve` must have
  std::vector<std::string> libraries;
  std::set<std::string> idle_functions;  // the module's calls of these do nothing, and give 0
  bool optimise_machine_code = true;
};

ExerciseModule build_for_gpu(const ModuleRequest& request, int capability);
/// Like `built`, but its calls of the exercise's libraries do nothing.
ExerciseModule build_without_library(ModuleRequest request, int capability,
                                     const ExerciseModule& built);
/// Always for compute_80, so that counts do not depend on the student's GPU.
ExerciseModule build_for_simulator(const ModuleRequest& request);

struct JointModules {
  ExerciseModule gpu;
  std::optional<ExerciseModule> simulator;  // unless it needs a build of its own
};

/// Whether the host's side of the file is likely to be the same for every architecture.
bool suits_joint_build(const ModuleRequest& request);
/// Compiles and links the host's side once, for both.
JointModules build_for_both(const ModuleRequest& request, int capability);

/// For the record: the flags that decide the code. A capability of 0 means the simulator.
std::string module_flags(const Toolkit& toolkit, int capability);

/// Why a build failed. Empty if the file compiles by itself, so that the trouble is its `solve`.
/// Throws an Error if the fault is the machine's.
std::vector<Finding> explain_build_failure(const ModuleRequest& request, const Build& build);

/// The worker's known-good kernels. Throws an Error that explains why they do not build.
fs::path build_support_kernels(const Toolkit& toolkit, int capability);

}  // namespace pmpp
