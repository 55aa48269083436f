#include "grader/support/host.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {

std::string read_if_present(const fs::path& file) {
  try {
    return read_file(file);
  } catch (const Error&) {
    return {};
  }
}

std::uint64_t read_memory_figure(const fs::path& file, const std::string& name) {
  return 1024 * leading_number(trim(between(read_if_present(file), name + ":", "kB")));
}

std::uint64_t available_memory_bytes() {
  std::uint64_t available = read_memory_figure("/proc/meminfo", "MemAvailable");
  fs::path group = between(read_if_present("/proc/self/cgroup"), "0::", "\n");
  for (; !group.empty(); group = group == "/" ? "" : group.parent_path()) {
    const fs::path file = fs::path("/sys/fs/cgroup") / group.relative_path() / "memory.max";
    if (const std::uint64_t limit = leading_number(read_if_present(file))) {
      available = std::min(available, limit);
    }
  }
  return available;
}

int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::string host_identity() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {} {}", system.nodename, usable_cores(),
                     between(read_if_present("/proc/cpuinfo"), "model name", "\n"));
}

}  // namespace pmpp
