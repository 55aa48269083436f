#pragma once

#include <string>
#include <vector>

#include "grader/toolchain/build.hpp"

// Libraries that a CUDA toolkit does not bring, and that only some exercises need.
namespace pmpp {

struct OptionalLibrary {
  std::string title;  // with its version, such as "NCCL 2.28"
  std::vector<fs::path> include_folders;
  fs::path file;      // the shared library
  fs::path launcher;  // MPI's mpirun
};

/// `name` is "mpi", "nccl", "nvshmem" or "cudnn". Throws an Error that says how to get it.
OptionalLibrary find_library(const Toolkit& toolkit, const std::string& name);

/// Those of an exercise's libraries that the simulator cannot do without a GPU.
std::vector<std::string> gpu_only(std::vector<std::string> libraries);

struct LibraryFlags {
  std::vector<std::string> compile;
  std::vector<std::string> link;
};

/// Lets a recipe use an exercise's libraries, optional or not. Throws as find_library does. MPI is
/// never linked, nor NCCL for the simulator: the ranks' library stands before them.
LibraryFlags add_libraries(Recipe& recipe, const Toolkit& toolkit,
                           const std::vector<std::string>& libraries, bool simulated);

/// Builds grader/worker/ranks against this machine's Open MPI, once, and returns its path.
fs::path build_ranks_library(const Toolkit& toolkit, bool simulated);

}  // namespace pmpp
