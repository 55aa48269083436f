#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "grader/sandbox/sandbox.hpp"
#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// Never a whole prefix: its share/ may hold an installed pmpp's solutions.
constexpr const char* tool_folders[] = {"bin",
                                        "lib",
                                        "lib32",
                                        "lib64",
                                        "libexec",
                                        "include",
                                        "nvvm",
                                        "targets",
                                        "x86_64-conda-linux-gnu",
                                        "aarch64-conda-linux-gnu"};

bool holds(const fs::path& folder, const fs::path& path) {
  const fs::path relative =
      fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != "..";
}

// Memory is watched through the children's list, since bubblewrap stays between us and the worker.
bool bubblewrap_works() {
  return find_program("bwrap") && fs::exists("/proc/thread-self/children") &&
         run_command({{"bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"}},
                     30)
             .status.succeeded();
}

}  // namespace

const char* name_of(Confinement confinement) {
  constexpr const char* names[] = {"landlock", "bubblewrap", "none"};
  return names[static_cast<int>(confinement)];
}

bool is_available(Confinement confinement) {
  constexpr int ask_version = 1;
  if (confinement == Confinement::landlock) {
    return syscall(SYS_landlock_create_ruleset, nullptr, 0, ask_version) > 0;
  }
  return confinement == Confinement::none || bubblewrap_works();
}

SandboxPolicy make_policy(Confinement confinement, const std::vector<fs::path>& programs,
                          const std::vector<fs::path>& secret) {
  SandboxPolicy policy{confinement};
  if (confinement == Confinement::none) return policy;
  const auto exposed_by = [&](const fs::path& folder) {
    return std::ranges::find_if(secret, [&](const fs::path& path) { return holds(folder, path); });
  };
  std::vector<fs::path> prefixes{"/", "/usr", "/usr/local", "/usr/local/nvidia"};
  for (const fs::path& program : programs) {
    prefixes.push_back(program.parent_path().parent_path());
    prefixes.push_back(fs::weakly_canonical(program).parent_path().parent_path());
  }
  std::vector<fs::path> wanted{"/etc/ld.so.cache", "/etc/alternatives", "/etc/nvcc.profile",
                               private_folder()};
  for (const fs::path& prefix : prefixes) {
    for (const char* name : tool_folders) wanted.push_back(prefix / name);
  }
  for (const char* variable : {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    const std::string list = environment_value(variable);
    for (const fs::path folder : split(list, ':')) {
      const bool is_private = folder.is_relative() || exposed_by(folder) != secret.end() ||
                              holds(folder, environment_value("HOME"));
      if (!is_private) wanted.push_back(folder);
    }
  }
  std::ranges::sort(wanted);
  for (const fs::path& path : wanted) {
    if (access(path.c_str(), R_OK) != 0 || std::ranges::count(policy.readable, path) > 0) continue;
    if (const auto exposed = exposed_by(path); exposed != secret.end()) {
      throw Error(fmt::format("{} lies inside {}, which students' code must be able to read.",
                              exposed->string(), path.string()),
                  "Move it elsewhere.");
    }
    // bubblewrap cannot mount on a link inside what it has mounted already.
    const auto covers = [&](const fs::path& folder) {
      return confinement == Confinement::bubblewrap &&
             path.string().starts_with(folder.string() + '/');
    };
    if (std::ranges::none_of(policy.readable, covers)) policy.readable.push_back(path);
  }
  return policy;
}

}  // namespace pmpp
