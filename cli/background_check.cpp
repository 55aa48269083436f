#include "cli/background_check.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "grader/support/error.hpp"

namespace pmpp::cli {

BackgroundCheck::BackgroundCheck(const std::vector<std::string>& arguments)
    : terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)) {
  if (!terminal_ || unlockpt(terminal_.get()) != 0) throw_errno("open a terminal for the check");
  const Descriptor screen(open(ptsname(terminal_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  termios settings{};
  if (!screen || tcgetattr(screen.get(), &settings) != 0)
    throw_errno("open a terminal for the check");
  cfmakeraw(&settings);
  tcsetattr(screen.get(), TCSANOW, &settings);
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
    ioctl(screen.get(), TIOCSWINSZ, &size);

  // Read once: after an update of pmpp, the link no longer gives a path that can be run.
  static const fs::path program = fs::read_symlink("/proc/self/exe");
  Command command{.arguments = {program, "check"}, .descriptors = {{screen.get(), STDOUT_FILENO}}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  process_.emplace(command);
}

BackgroundCheck::~BackgroundCheck() {
  constexpr double patience_seconds = 2;
  if (!process_->has_ended()) kill(process_->id(), SIGTERM);
  for (const Stopwatch clock; !process_->has_ended() && clock.seconds() < patience_seconds;)
    usleep(1000);
}

std::vector<int> BackgroundCheck::descriptors() const {
  return {terminal_.get(), process_->output_descriptor()};
}

std::optional<int> BackgroundCheck::advance() {
  const bool ended = process_->has_ended();
  char buffer[4096];
  ssize_t count = 0;
  while ((count = read(terminal_.get(), buffer, sizeof buffer)) > 0) printed_.append(buffer, count);
  printed_ += process_->read_output();
  return ended ? std::optional(process_->wait().code) : std::nullopt;
}

}  // namespace pmpp::cli
