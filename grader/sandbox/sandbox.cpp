#include "grader/sandbox/sandbox.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Paths = std::vector<fs::path>;
using Words = std::vector<std::string>;

constexpr std::uintmax_t most_scratch_bytes = 256 << 20;
constexpr int most_scratch_files = 1000;
constexpr std::uint64_t most_threads = 1000;

// The instructor's other variables may hold tokens and passwords.
Words kept_environment() {
  constexpr std::string_view kept[] = {
      "PATH=", "LD_LIBRARY_PATH=", "LIBRARY_PATH=", "CPATH=", "CPLUS_INCLUDE_PATH=", "CUDA_",
      "NVCC_", "PMPP_SIMULATOR_"};
  Words settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (std::ranges::any_of(kept, [&](std::string_view name) { return setting.starts_with(name); }))
      settings.emplace_back(setting);
  }
  return settings;
}

void add_each(Words& words, const char* flag, const Paths& paths, int times = 1) {
  for (const fs::path& path : paths) {
    words.emplace_back(flag);
    words.insert(words.end(), times, path);
  }
}

bool is_full(const fs::path& scratch) {
  std::uintmax_t bytes = 0;
  int files = 0;
  std::error_code error;  // the worker may be deleting files meanwhile
  for (fs::recursive_directory_iterator entry(scratch, error), end; entry != end;
       entry.increment(error)) {
    const std::uintmax_t size = entry->file_size(error);
    bytes += error ? 0 : size;
    if (++files > most_scratch_files || bytes > most_scratch_bytes) return true;
  }
  return false;
}

// Open files that are deleted, or only ever were in memory.
std::uint64_t nameless_bytes(const fs::path& process) {
  std::uint64_t bytes = 0;
  std::error_code error;
  for (fs::directory_iterator entry(process / "fd", error), end; entry != end;
       entry.increment(error)) {
    struct stat status{};
    if (stat(entry->path().c_str(), &status) == 0 && status.st_nlink == 0)
      bytes += 512 * status.st_blocks;
  }
  return bytes;
}

}  // namespace

struct Sandbox::Access {
  const char* role;
  Paths read;
  Paths write;
  Paths devices;
};

Sandbox::Sandbox(SandboxPolicy policy, const fs::path& own_files)
    : policy_(std::move(policy)), own_files_(fs::absolute(own_files)) {
  fs::create_directory(builds());
  fs::create_directory(scratch());
}

bool Sandbox::is_overrun(pid_t worker, std::uint64_t most_shared_bytes) const {
  const fs::path process = "/proc/" + std::to_string(worker);
  const std::string status = read_if_present(process / "status");
  return leading_number(trim(between(status, "Threads:", "\n"))) > most_threads ||
         read_memory_figure(process / "status", "RssShmem") + nameless_bytes(process) >
             most_shared_bytes ||
         is_full(scratch());
}

fs::path Sandbox::admit(const fs::path& file) const {
  fs::path copy = builds() / ("pmpp-" + file.filename().string());
  write_file(copy, read_file(file));
  return copy;
}

Command Sandbox::compiler(Command command, Paths include_folders) const {
  include_folders.push_back(own_files_);
  const Access access{"compiler", std::move(include_folders), {command.folder}, {"/dev/null"}};
  return confine(std::move(command), access);
}

Command Sandbox::worker(Command command, bool uses_gpu) const {
  command.folder = scratch();
  for (const char* name : {"HOME=", "TMPDIR="})
    command.environment.push_back(name + scratch().string());
  Access access{"worker", {builds(), "/sys"}, {scratch()}, {"/dev/null", "/dev/urandom"}};
  if (uses_gpu) {
    access.devices.insert(access.devices.end(), {"/dev/zero", "/dev/dxg"});
    for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
      if (entry.path().filename().string().starts_with("nvidia")) access.devices.push_back(entry);
    }
  }
  return confine(std::move(command), access);
}

Command Sandbox::confine(Command command, const Access& access) const {
  if (!confines()) return command;
  Words words;
  command.wrapped = policy_.confinement == Confinement::bubblewrap;
  if (command.wrapped) {
    words = {"bwrap", "--unshare-all", "--proc", "/proc"};
    add_each(words, "--ro-bind-try", policy_.readable, 2);
    add_each(words, "--ro-bind-try", access.read, 2);
    add_each(words, "--bind", access.write, 2);
    add_each(words, "--dev-bind-try", access.devices, 2);
    words.insert(words.end(), {"--remount-ro", "/", "--chdir", command.folder});
  }
  words.insert(words.end(), {private_folder() / "pmpp-sandbox", access.role});
  if (!command.wrapped) {
    add_each(words, "--read", policy_.readable);
    add_each(words, "--read", access.read);
    add_each(words, "--write", access.write);
    add_each(words, "--device", access.devices);
  }
  for (const Words& settings : {kept_environment(), command.environment}) {
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  }
  words.emplace_back("--");
  command.arguments.insert(command.arguments.begin(), words.begin(), words.end());
  return command;
}

}  // namespace pmpp
