#include "grader/toolchain/libraries.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Flags = std::vector<std::string>;

constexpr const char* ranks_folder = "grader/worker/ranks";

struct NvidiaLibrary {
  std::string name;  // as in its header, its file and its package
  const char* title;
  const char* variable;  // names its folder, if the user has chosen one
  int major;
  const char* version_header;
  const char* minor_macro;
};

const NvidiaLibrary nvidia_libraries[] = {
    {"nccl", "NCCL", "NCCL_HOME", 2, "nccl.h", "NCCL_MINOR"},
    {"nvshmem", "NVSHMEM", "NVSHMEM_HOME", 3, "non_abi/nvshmem_version.h",
     "NVSHMEM_VENDOR_MINOR_VERSION"},
    {"cudnn", "cuDNN", "CUDNN_HOME", 9, "cudnn_version.h", "CUDNN_MINOR"}};

const NvidiaLibrary* find_known(const std::string& name) {
  const auto* known = std::ranges::find(nvidia_libraries, name, &NvidiaLibrary::name);
  return known != std::end(nvidia_libraries) ? known : nullptr;
}

// Not in the current folder, from which Python would import.
std::string answer_of(std::vector<std::string> arguments) {
  if (access(arguments.front().c_str(), X_OK) != 0) return {};
  const Finished run = run_command({std::move(arguments), "/"}, 60);
  return run.status.succeeded() ? std::string(trim(run.output)) : "";
}

std::optional<OptionalLibrary> try_mpi(const fs::path& mpirun) {
  const fs::path wrapper = mpirun.parent_path() / ("mpicc" + mpirun.extension().string());
  const std::string version(between(answer_of({wrapper, "--showme:version"}), "Open MPI ", " "));
  if (version.empty() || access(mpirun.c_str(), X_OK) != 0) return std::nullopt;
  OptionalLibrary mpi{.title = "Open MPI " + version, .launcher = mpirun};
  const std::string includes = answer_of({wrapper, "--showme:incdirs"});
  for (const fs::path folder : split(includes, ' ')) {
    if (fs::exists(folder / "mpi.h")) mpi.include_folders.push_back(folder);
  }
  const std::string libraries = answer_of({wrapper, "--showme:libdirs"});
  for (const fs::path folder : split(libraries, ' ')) {
    if (mpi.file.empty() && fs::exists(folder / "libmpi.so")) mpi.file = folder / "libmpi.so";
  }
  if (mpi.include_folders.empty() || mpi.file.empty()) return std::nullopt;
  return mpi;
}

OptionalLibrary find_mpi() {
  const std::string chosen = environment_value("PMPP_MPIRUN");
  // Debian gives the plain names to one MPI of several, and Fedora keeps them off PATH.
  std::vector<fs::path> candidates{find_program("mpirun").value_or(""),
                                   find_program("mpirun.openmpi").value_or(""),
                                   "/usr/lib64/openmpi/bin/mpirun"};
  if (!chosen.empty()) candidates = {fs::absolute(chosen)};
  for (const fs::path& mpirun : candidates) {
    if (auto mpi = mpirun.empty() ? std::nullopt : try_mpi(mpirun)) return *mpi;
  }
  throw Error(chosen.empty() ? "Open MPI and its headers were not found."
                             : "PMPP_MPIRUN names " + chosen + ", which is not Open MPI's mpirun.",
              "Install it: `sudo apt install libopenmpi-dev openmpi-bin`, `sudo dnf install "
              "openmpi-devel`, or conda-forge's openmpi. PMPP_MPIRUN can name its mpirun.");
}

std::optional<OptionalLibrary> try_prefix(const NvidiaLibrary& known, const Toolkit& toolkit,
                                          const fs::path& prefix) {
  const std::string stem = known.name == "nvshmem" ? "nvshmem_host" : known.name;
  const std::string file = fmt::format("lib{}.so.{}", stem, known.major);
  // NVIDIA's Debian packages keep NVSHMEM apart for each CUDA version.
  const std::string own_include = fmt::format("include/{}_{}", known.name, toolkit.major);
  const std::string own_lib = fmt::format("{}/{}", known.name, toolkit.major);
  OptionalLibrary found;
  for (const fs::path system : {".", "x86_64-linux-gnu", "aarch64-linux-gnu"}) {
    for (const fs::path& folder : {prefix / own_include, prefix / "include" / system}) {
      if (found.include_folders.empty() && fs::exists(folder / known.version_header))
        found.include_folders = {fs::canonical(folder)};
    }
    for (const fs::path& folder :
         {prefix / "lib" / system / own_lib, prefix / "lib" / system, prefix / "lib64"}) {
      if (found.file.empty() && fs::exists(folder / file))
        found.file = fs::canonical(folder) / file;
    }
  }
  if (found.include_folders.empty() || found.file.empty()) return std::nullopt;
  const std::string header = read_file(found.include_folders.front() / known.version_header);
  const std::string definition = fmt::format("#define {} ", known.minor_macro);
  found.title = fmt::format("{} {}.{}", known.title, known.major,
                            leading_number(trim(between(header, definition, "\n"))));
  return found;
}

OptionalLibrary find_nvidia_library(const NvidiaLibrary& known, const Toolkit& toolkit) {
  const std::string remedy = fmt::format(
      "Install it with `pip install nvidia-{}-cu{}` or from NVIDIA's packages. {} can name the "
      "folder that holds its include and lib.",
      known.name, toolkit.major, known.variable);
  if (const std::string chosen = environment_value(known.variable); !chosen.empty()) {
    if (auto found = try_prefix(known, toolkit, fs::absolute(chosen))) return *found;
    throw Error(fmt::format("{} names {}, but {} {} is not there.", known.variable, chosen,
                            known.title, known.major),
                remedy);
  }
  for (const fs::path& prefix :
       {toolkit.nvcc.parent_path().parent_path(), fs::path("/usr/local"), fs::path("/usr")}) {
    if (auto found = try_prefix(known, toolkit, prefix)) return *found;
  }
  const std::string package =
      answer_of({find_program("python3").value_or(""), "-c",
                 fmt::format("import nvidia.{} as it; print(list(it.__path__)[0])", known.name)});
  if (auto found = package.empty() ? std::nullopt : try_prefix(known, toolkit, package))
    return *found;
  throw Error(fmt::format("{} {} was not found.", known.title, known.major), remedy);
}

// Through a link, as nvcc must see no path of the user's. The toolkit's own headers must not seem
// to lie in the build's folder, where they would count as the student's.
void add_includes(Recipe& recipe, const Toolkit& toolkit, const std::vector<fs::path>& folders,
                  Flags& flags) {
  for (const fs::path& folder : folders) {
    std::error_code absent;
    if (fs::equivalent(folder, toolkit.nvcc.parent_path() / "../include", absent)) continue;
    const std::string link = fmt::format("include{}", recipe.links.size());
    recipe.links[link] = folder;
    // If it is another toolkit's folder, this toolkit's own headers must come before it.
    flags.push_back((fs::exists(folder / "cuda_runtime.h") ? "-isystem=" : "-I") + link);
  }
}

// The library's real folder is needed when it is loaded. That reaches the linker in a file.
void add_link(Recipe& recipe, const fs::path& library, Flags& flags) {
  const std::string link = fmt::format("library{}", recipe.links.size());
  recipe.links[link] = library.parent_path();
  std::string& option = recipe.files[link + ".rpath"] = "-rpath=";
  for (const char letter : library.parent_path().string()) option += {'\\', letter};
  flags.insert(flags.end(), {"-L" + link, "-l:" + library.filename().string(),
                             fmt::format("-Xlinker=@{}.rpath", link)});
}

std::vector<fs::path> nccl_header_for_simulator(const Toolkit& toolkit) {
  try {
    return find_library(toolkit, "nccl").include_folders;
  } catch (const Error&) {
    return {share_folder() / ranks_folder / "include"};
  }
}

}  // namespace

OptionalLibrary find_library(const Toolkit& toolkit, const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, OptionalLibrary> found;
  const std::lock_guard lock(mutex);
  if (!found.contains(name)) {
    found.emplace(name,
                  name == "mpi" ? find_mpi() : find_nvidia_library(*find_known(name), toolkit));
  }
  return found.at(name);
}

std::vector<std::string> gpu_only(std::vector<std::string> libraries) {
  std::erase_if(libraries, [](const std::string& name) { return name == "mpi" || name == "nccl"; });
  return libraries;
}

LibraryFlags add_libraries(Recipe& recipe, const Toolkit& toolkit,
                           const std::vector<std::string>& libraries, bool simulated) {
  LibraryFlags flags;
  for (const std::string& name : libraries) {
    if (name == "mpi") {
      add_includes(recipe, toolkit, find_library(toolkit, name).include_folders, flags.compile);
      flags.compile.emplace_back("-DOMPI_SKIP_MPICXX");
    } else if (name == "nccl" && simulated) {
      add_includes(recipe, toolkit, nccl_header_for_simulator(toolkit), flags.compile);
    } else if (find_known(name) != nullptr) {
      const OptionalLibrary library = find_library(toolkit, name);
      add_includes(recipe, toolkit, library.include_folders, flags.compile);
      add_link(recipe, library.file, flags.link);
      if (name == "nvshmem") flags.link.emplace_back("-lnvshmem_device");
    } else {
      flags.link.push_back("-l" + name);
    }
  }
  if (!flags.link.empty() && toolkit.runtime.has_parent_path())
    flags.link.push_back("-Xlinker=-rpath=" + toolkit.runtime.parent_path().string());
  return flags;
}

fs::path build_ranks_library(const Toolkit& toolkit, bool simulated) {
  const std::string library = "libpmpp-ranks.so";
  Recipe recipe{.links = {{"share", share_folder()}}, .outputs = {library}};
  std::string& source = recipe.files["ranks.cpp"];
  source = fmt::format("#include \"{}/mpi.cpp\"\n", ranks_folder);
  if (simulated) source += fmt::format("#include \"{}/nccl.cpp\"\n", ranks_folder);
  Flags command = add_libraries(recipe, toolkit, {"mpi"}, simulated).compile;
  command.insert(command.end(),
                 {"ranks.cpp", "-Ishare", "-std=c++17", "-shared", "-cudart=none",
                  "-cudadevrt=none", "--no-device-link", "-Xcompiler=-fPIC", "-o", library});
  const OptionalLibrary mpi = find_library(toolkit, "mpi");
  add_link(recipe, mpi.file, command);
  recipe.commands = {command};
  const Build built = build(toolkit, recipe);
  if (built.succeeded) return built.folder / library;
  throw Error(fmt::format("pmpp's own MPI code does not build with {}. {}", mpi.title,
                          trim(built.log.substr(0, 400))),
              "Install Open MPI 4 or 5 with its headers, for the C++ compiler that nvcc uses.");
}

}  // namespace pmpp
