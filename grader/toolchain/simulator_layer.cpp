#include "grader/toolchain/simulator_layer.hpp"

#include <set>

#include "grader/support/paths.hpp"
#include "grader/toolchain/build_cache.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {

fs::path build_simulator_layer(const Toolkit& toolkit) {
  const std::string folder = "grader/simulator/abi";
  std::set<std::string> sources;
  for (const fs::directory_entry& entry : fs::directory_iterator(share_folder() / folder)) {
    if (entry.path().extension() == ".cpp") sources.insert(entry.path().filename());
  }
  // One translation unit, so that CUDA's headers are read once.
  std::string whole;
  for (const std::string& name : sources)
    whole.append("#include \"" + folder).append("/" + name + "\"\n");

  const std::string library = "libpmpp-cudart.so";
  const Build layer = build(
      toolkit,
      {.files = {{"layer.cpp", whole}},
       .links = {{"share", share_folder()}},
       .commands = {{"-std=c++20", "-shared", "-cudart=none", "-cudadevrt=none", "--no-device-link",
                     "-Xcompiler=-fPIC", "-Ishare", "layer.cpp", "-o", library}},
       .outputs = {library}});
  if (!layer.succeeded) throw explain_setup_failure(layer.log);
  return layer.folder / library;
}

fs::path simulator_library() {
  return private_folder() / "libpmpp-simulator.so";
}

}  // namespace pmpp
