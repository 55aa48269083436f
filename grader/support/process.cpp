#include "grader/support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "grader/support/clock.hpp"
#include "grader/support/error.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/shutdown.hpp"
#include "grader/support/text.hpp"
#include "grader/support/timeline.hpp"

namespace pmpp {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> merged = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view name = setting.substr(0, setting.find('=') + 1);
    const auto replaces = [&](const std::string& change) { return change.starts_with(name); };
    if (std::ranges::none_of(changes, replaces)) merged.emplace_back(setting);
  }
  return merged;
}

}  // namespace

bool ExitStatus::was_ended_from_outside() const {
  return signal == SIGKILL || signal == SIGTERM;
}

Process::Process(const Command& command)
    : foreground_(command.foreground), wrapped_(command.wrapped) {
  Descriptor child_output;
  if (!foreground_) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw_errno("create a pipe");
    output_ = Descriptor(ends[0]);
    child_output = Descriptor(ends[1]);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  }

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  if (!foreground_) {
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, child_output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child_output.get(), STDERR_FILENO);
  }
  for (const auto& [ours, theirs] : command.descriptors) {
    posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  }
  if (!command.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

  const std::vector<std::string> environment = environment_with(command.environment);
  wait_if_shutting_down();
  const int failure =
      posix_spawnp(&id_, command.arguments.front().c_str(), &actions, &attributes,
                   pointers_to(command.arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  errno = failure;
  if (failure != 0) throw_errno("start " + command.arguments.front());
}

Process::~Process() {
  stop();
}

std::string Process::read_output() {
  if (!output_) return {};
  char buffer[1 << 16];
  const ssize_t count = read(output_.get(), buffer, sizeof buffer);
  if (count == 0) output_ = Descriptor();
  return {buffer, static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

pid_t Process::program_id() const {
  pid_t id = id_;
  for (pid_t child = id; wrapped_ && child != 0;
       child = leading_number(read_if_present(fmt::format("/proc/{0}/task/{0}/children", id)))) {
    id = child;
  }
  return id;
}

std::uint64_t Process::resident_bytes() const {
  const std::string status = fmt::format("/proc/{}/status", program_id());
  return read_memory_figure(status, "RssAnon") + read_memory_figure(status, "VmSwap");
}

bool Process::has_ended() const {
  siginfo_t info{};
  return status_ || waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

ExitStatus Process::wait() {
  siginfo_t info{};
  if (!status_) TEMP_FAILURE_RETRY(waitid(P_PID, id_, &info, WEXITED | WNOWAIT));
  return stop();
}

ExitStatus Process::stop() {
  if (status_) return *status_;
  // The child is not reaped yet, so its id cannot have passed to another process.
  if (!foreground_) kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  int raw = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &raw, 0));
  wait_if_shutting_down();
  status_ = WIFSIGNALED(raw) ? ExitStatus{128 + WTERMSIG(raw), WTERMSIG(raw)}
                             : ExitStatus{WEXITSTATUS(raw), 0};
  if (wrapped_ && status_->code > 128 && status_->code < 128 + NSIG)
    status_->signal = status_->code - 128;
  return *status_;
}

Finished run_command(const Command& command, double limit_seconds) {
  constexpr std::size_t output_limit = 1 << 20;
  const TimedStep step("run", command.arguments.back());
  const Stopwatch clock;
  Process process(command);
  Finished finished;
  while (!(finished.timed_out = clock.seconds() > limit_seconds)) {
    const bool ended = process.has_ended();
    const std::string more = process.read_output();
    finished.output.append(more, 0, output_limit - finished.output.size());
    if (!more.empty()) continue;
    if (ended) break;
    pollfd output{process.output_descriptor(), POLLIN, 0};
    poll(&output, 1, output.fd < 0 ? 1 : 100);
  }
  finished.status = process.stop();
  return finished;
}

std::optional<fs::path> find_program(const std::string& name) {
  const std::string path = environment_value("PATH");
  for (const std::string_view folder : split(path, ':')) {
    const fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0) return fs::absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace pmpp
