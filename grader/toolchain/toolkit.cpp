#include "grader/toolchain/toolkit.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "grader/support/error.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

constexpr int oldest_major = 12;

std::vector<fs::path> matching(const char* pattern) {
  glob_t found{};
  glob(pattern, 0, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::vector<fs::path> candidates() {
  if (const fs::path chosen = environment_value("PMPP_NVCC"); !chosen.empty()) return {chosen};
  std::vector<fs::path> paths;
  if (const auto on_path = find_program("nvcc")) paths.push_back(*on_path);
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    const fs::path home = environment_value(variable);
    if (!home.empty()) paths.push_back(home / "bin/nvcc");
  }
  paths.emplace_back("/usr/local/cuda/bin/nvcc");
  const std::vector<fs::path> versioned = matching("/usr/local/cuda-*/bin/nvcc");
  paths.insert(paths.end(), versioned.rbegin(), versioned.rend());
  paths.emplace_back("/opt/cuda/bin/nvcc");
  paths.push_back(user_data_folder() / "env/bin/nvcc");
  return paths;
}

std::string output_of(std::vector<std::string> arguments) {
  return run_command({std::move(arguments)}, 60).output;
}

fs::path find_runtime(const fs::path& nvcc, int major) {
  const fs::path root = nvcc.parent_path().parent_path();
  const std::string name = fmt::format("libcudart.so.{}", major);
  for (const char* folder : {"lib64", "lib"}) {
    if (fs::exists(root / folder / name)) return root / folder / name;
  }
  // Distributions spread the toolkit over the system's folders, and tell nvcc where to link from.
  const std::string steps = output_of({nvcc, "--dryrun", "-E", "-x=cu", "/dev/null"});
  const std::string flags = replace_all(between(steps, "LIBRARIES=", "\n"), "\"", "");
  for (const std::string_view flag : split(flags, ' ')) {
    if (flag.starts_with("-L") && fs::exists(fs::path(flag.substr(2)) / name)) {
      return fs::path(flag.substr(2)) / name;
    }
  }
  return name;
}

// A conda environment's nvcc only works with that environment's own compiler.
std::optional<fs::path> conda_compiler(const fs::path& root) {
  if (!environment_value("NVCC_CCBIN").empty()) return std::nullopt;
  for (const char* name : {"x86_64-conda-linux-gnu-g++", "aarch64-conda-linux-gnu-g++"}) {
    if (fs::exists(root / "bin" / name)) return root / "bin" / name;
  }
  return std::nullopt;
}

std::string identity_of(const Toolkit& toolkit, const std::string& version_text,
                        const std::optional<fs::path>& host_compiler) {
  std::string settings = toolkit.nvcc.string() + version_text;
  for (const char* variable :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    settings += '\n' + environment_value(variable);
  }
  if (host_compiler) {
    settings += fmt::format("\n{} {}", fs::canonical(*host_compiler).string(),
                            fs::last_write_time(*host_compiler).time_since_epoch().count());
  }
  return digest({settings});
}

void complete(Toolkit& toolkit, const std::string& version_text) {
  const fs::path root = toolkit.nvcc.parent_path().parent_path();
  toolkit.runtime = find_runtime(toolkit.nvcc, toolkit.major);
  toolkit.arguments = {toolkit.nvcc};
  const std::optional<fs::path> own_compiler = conda_compiler(root);
  if (own_compiler) {
    toolkit.arguments.push_back("-ccbin=" + own_compiler->string());
    // Its code may need a newer C++ library than the system's, which the worker would load first.
    toolkit.environment = {"LD_LIBRARY_PATH=" + (root / "lib").string()};
    const std::string inherited = environment_value("LD_LIBRARY_PATH");
    if (!inherited.empty()) toolkit.environment.back() += ':' + inherited;
  }
  toolkit.identity =
      identity_of(toolkit, version_text, own_compiler ? own_compiler : find_program("g++"));

  const std::string codes = output_of({toolkit.nvcc, "--list-gpu-code"});
  for (const std::string_view code : split(codes, '\n')) {
    if (code.starts_with("sm_")) toolkit.architectures.push_back(leading_number(code.substr(3)));
  }
  std::ranges::sort(toolkit.architectures);
}

}  // namespace

std::string Toolkit::version() const {
  return fmt::format("{}.{}", major, minor);
}

std::string Toolkit::code_for(int capability) const {
  const auto newer = std::ranges::upper_bound(architectures, capability);
  if (newer == architectures.begin()) {
    throw explain_setup_failure(
        fmt::format("Unsupported gpu architecture 'compute_{}'", capability));
  }
  const int closest = *(newer - 1);
  return fmt::format("-gencode=arch=compute_{0},code={1}_{0}", closest,
                     closest / 10 == capability / 10 ? "sm" : "compute");
}

Toolkit find_toolkit() {
  std::string too_old;
  for (const fs::path& candidate : candidates()) {
    if (access(candidate.c_str(), X_OK) != 0) continue;
    Toolkit toolkit;
    // Links are resolved because nvcc finds its parts relative to the name it was called by.
    toolkit.nvcc = fs::is_symlink(candidate) && fs::canonical(candidate).filename() == "nvcc"
                       ? fs::canonical(candidate)
                       : fs::absolute(candidate);
    const std::string version_text = output_of({toolkit.nvcc, "--version"});
    const std::string_view release = between(version_text, "release ", ",");
    toolkit.major = leading_number(release);
    toolkit.minor = leading_number(release.substr(release.find('.') + 1));
    if (toolkit.major >= oldest_major) {
      complete(toolkit, version_text);
      return toolkit;
    }
    too_old = release.empty() ? fmt::format("{} does not answer as nvcc does.", candidate.string())
                              : fmt::format("{} is CUDA {}, and pmpp needs {}.0 or later.",
                                            candidate.string(), release, oldest_major);
  }
  const Error missing = explain_setup_failure("nvcc: command not found");
  const std::string chosen = environment_value("PMPP_NVCC");
  if (!too_old.empty()) throw Error(too_old, missing.remedy());
  if (chosen.empty()) throw Error(missing);
  throw Error("PMPP_NVCC names " + chosen + ", but there is no nvcc there.", missing.remedy());
}

}  // namespace pmpp
