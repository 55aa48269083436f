#include "grader/report/busy_line.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "grader/support/clock.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

void draw(const std::stop_token& stop, const std::string& activity) {
  using namespace std::chrono_literals;
  const Stopwatch clock;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  const auto wait = [&](std::chrono::milliseconds time) {
    return !stopped.wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
  };
  int frame = 0;
  for (; wait(frame == 0 ? 500ms : 200ms); ++frame) {
    redraw_line(STDERR_FILENO, fmt::format("{} {}, {} s", "|/-\\"[frame % 4], activity,
                                           static_cast<int>(clock.seconds())));
  }
  if (frame > 0) redraw_line(STDERR_FILENO, "");
}

}  // namespace

BusyLine::BusyLine(const std::string& activity) {
  // A job in the background would write over the shell's prompt.
  const bool in_foreground = tcgetpgrp(STDERR_FILENO) == getpgrp();
  if (in_foreground && environment_value("TERM") != "dumb") drawing_ = std::jthread(draw, activity);
}

std::string step_text(const std::string& activity, std::size_t index, std::size_t count) {
  return count > 1 ? fmt::format("{} ({} of {})", activity, index + 1, count) : activity;
}

void redraw_line(int descriptor, const std::string& text) {
  winsize size{};
  const bool known = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 4;
  const std::string line = "\r\033[K" + printable(text, (known ? size.ws_col : 80) - 4);
  [[maybe_unused]] const ssize_t written = write(descriptor, line.data(), line.size());
}

}  // namespace pmpp
