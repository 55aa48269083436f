// pmpp-sandbox compiler|worker [--read|--write|--device PATH | --set NAME=VALUE]... -- PROGRAM...
// Confines itself and becomes the program. With no paths, bubblewrap has hidden the files already.
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "grader/sandbox/child/guards.hpp"
#include "grader/support/error.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::sandbox {
namespace {

using Kind = Grant::Kind;

void cap(decltype(RLIMIT_AS) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
  if (setrlimit(resource, &limit) != 0) throw_errno("set a limit");
}

// Graders often run as root, in a container.
void drop_privileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[2] = {};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_capset, &header, none) != 0)
    throw_errno("drop privileges");
}

// CUDA's driver reads these, and names its threads through /proc/self/task.
void grant_process_files(std::vector<Grant>& grants) {
  for (const char* path : {"/proc/self", "/proc/driver", "/proc/devices", "/proc/modules",
                           "/proc/sys/vm", "/proc/cpuinfo", "/proc/meminfo"}) {
    grants.push_back({Kind::read, path});
  }
  grants.push_back({Kind::device, "/proc/self/task"});
}

[[noreturn]] void enter(char** word, char** end) {
  const bool is_worker = std::string_view(*word++) == "worker";
  std::vector<Grant> grants;
  clearenv();
  for (; word + 1 < end && std::string_view(*word) != "--"; word += 2) {
    const std::string_view flag = *word;
    if (flag == "--set") putenv(word[1]);
    if (flag == "--read") grants.push_back({Kind::read, word[1]});
    if (flag == "--write") grants.push_back({Kind::write, word[1]});
    if (flag == "--device") grants.push_back({Kind::device, word[1]});
  }
  if (end - word < 2) throw Error("No program was given.");

  // Whatever started pmpp may have left descriptors open.
  closefrom(is_worker ? worker::channel_descriptor + 1 : STDERR_FILENO + 1);
  cap(RLIMIT_FSIZE, 256 << 20);
  cap(RLIMIT_NOFILE, 1024);
  cap(RLIMIT_CORE, 0);
  // CUDA reserves terabytes of addresses, so pmpp watches a worker's memory instead.
  if (!is_worker) cap(RLIMIT_DATA, rlim_t{4} << 30);
  // A compiler must end even if pmpp is killed.
  if (!is_worker) cap(RLIMIT_CPU, 600);
  // A worker may hold the GPU, which everybody else is waiting for.
  if (!is_worker) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
  drop_privileges();
  if (!grants.empty()) {
    if (is_worker) grant_process_files(grants);
    restrict_files(grants);
  }
  restrict_system_calls(!is_worker);
  execv(word[1], word + 1);
  throw_errno(std::string("start ") + word[1]);
}

}  // namespace
}  // namespace pmpp::sandbox

int main(int argc, char** argv) {
  try {
    if (argc > 1) pmpp::sandbox::enter(argv + 1, argv + argc);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pmpp-sandbox: %s\n", error.what());
  }
  return 126;
}
