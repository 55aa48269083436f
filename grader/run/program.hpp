#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/findings/simulation.hpp"
#include "grader/toolchain/student_source.hpp"

namespace pmpp {

/// A CUDA program with a `main`, as the user names it.
struct ProgramFiles {
  std::vector<fs::path> sources;  // .cu, and host-only .cpp, .cc, .cxx or .c
  std::vector<fs::path> include_folders;
  std::vector<std::string> definitions;  // NAME or NAME=VALUE
};

/// A whole program, built for a GPU or for the simulator.
class Program {
 public:
  /// Builds it for a GPU of the given compute capability, or with none for the simulator.
  /// Throws a UsageError for a file or definition that cannot be used.
  Program(const Toolkit& toolkit, const ProgramFiles& files, std::optional<int> capability);

  const Build& build() const { return build_; }
  fs::path executable() const;
  std::vector<Finding> diagnostics() const;

  /// For a simulator build: its PTX and student folders, and the folders of its libraries.
  SimulationSettings settings() const;
  const std::vector<std::string>& library_folders() const { return library_folders_; }

  /// Rewrites places in the build's line tables to the user's own files, with the lines' text.
  void locate(SourceLine& where) const;
  void locate(Finding& finding) const;

 private:
  std::vector<std::string> add_options(Recipe& recipe, const ProgramFiles& files) const;
  void add_simulator_libraries(Recipe& recipe, const Toolkit& toolkit);
  void build_with(const Toolkit& toolkit, const Recipe& recipe,
                  const std::vector<std::vector<std::string>>& debug_commands);

  std::vector<StudentSource> sources_;
  std::vector<fs::path> include_folders_;
  std::vector<SimulatedModule> modules_;  // relative to the build's folder
  std::vector<std::string> library_folders_;
  Build build_;
};

}  // namespace pmpp
