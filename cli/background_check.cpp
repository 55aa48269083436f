#include "cli/background_check.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"

namespace pmpp::cli {
namespace {

// Each side sends one byte at most: that the file is saved, and that it has passed.
constexpr int socket_number = 3;
constexpr const char* watch_variable = "PMPP_WATCHED";

void send_byte(int socket) {
  send(socket, "!", 1, MSG_NOSIGNAL);
}

}  // namespace

BackgroundCheck::BackgroundCheck(const std::vector<std::string>& arguments)
    : terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)) {
  if (!terminal_ || unlockpt(terminal_.get()) != 0) throw_errno("open a terminal for the check");
  const Descriptor screen(open(ptsname(terminal_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  termios settings{};
  if (!screen || tcgetattr(screen.get(), &settings) != 0)
    throw_errno("open a terminal for the check");
  cfmakeraw(&settings);
  tcsetattr(screen.get(), TCSANOW, &settings);
  auto [ours, theirs] = worker::make_socket_pair();
  socket_ = std::move(ours);

  // Read once: after an update of pmpp, the link no longer gives a path that can be run.
  static const fs::path program = fs::read_symlink("/proc/self/exe");
  pmpp::Command command{
      .arguments = {program, "check"},
      .environment = {std::string(watch_variable) + "=1"},
      .descriptors = {{screen.get(), STDOUT_FILENO}, {theirs.get(), socket_number}}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  process_.emplace(command);
}

BackgroundCheck::~BackgroundCheck() {
  constexpr double patience_seconds = 2;
  if (!process_->has_ended()) kill(process_->id(), SIGTERM);
  for (const Stopwatch clock; !process_->has_ended() && clock.seconds() < patience_seconds;)
    usleep(1000);
}

void BackgroundCheck::begin() {
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
    ioctl(terminal_.get(), TIOCSWINSZ, &size);
  clock_ = {};
  send_byte(socket_.get());
}

bool BackgroundCheck::take_early_pass() {
  char byte = 0;
  const ssize_t count = recv(socket_.get(), &byte, 1, MSG_DONTWAIT);
  if (count == 0) socket_ = Descriptor();
  return count > 0;
}

std::vector<int> BackgroundCheck::descriptors() const {
  return {terminal_.get(), socket_.get(), process_->output_descriptor()};
}

std::optional<int> BackgroundCheck::advance() {
  const bool ended = process_->has_ended();
  char buffer[4096];
  ssize_t count = 0;
  while ((count = read(terminal_.get(), buffer, sizeof buffer)) > 0) printed_.append(buffer, count);
  printed_ += process_->read_output();
  return ended ? std::optional(process_->wait().code) : std::nullopt;
}

void serve_watch(CheckOptions& options) {
  if (environment_value(watch_variable).empty()) return;
  fcntl(socket_number, F_SETFD, FD_CLOEXEC);
  options.on_pass = [](const Result&) { send_byte(socket_number); };
  options.wait_for_save = [](int milliseconds) {
    pollfd watch{socket_number, POLLIN, 0};
    const bool is_saved = TEMP_FAILURE_RETRY(poll(&watch, 1, milliseconds)) > 0;
    if ((watch.revents & POLLHUP) != 0) throw UsageError("pmpp watch has ended.");
    return is_saved;
  };
}

}  // namespace pmpp::cli
