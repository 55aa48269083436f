#include "cli/terminal.hpp"

#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"

namespace pmpp::cli {
namespace {

termios own_settings;
termios key_settings;
volatile std::sig_atomic_t ending_signal = 0;
struct sigaction earlier[NSIG];

void on_request_to_end(int signal) {
  tcsetattr(STDIN_FILENO, TCSANOW, &own_settings);
  ending_signal = signal;
}

void on_fatal(int signal) {
  tcsetattr(STDIN_FILENO, TCSANOW, &own_settings);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void on_stop(int) {
  tcsetattr(STDIN_FILENO, TCSANOW, &own_settings);
  raise(SIGSTOP);
}

void on_continue(int) {
  if (ending_signal == 0) tcsetattr(STDIN_FILENO, TCSANOW, &key_settings);
}

constexpr struct {
  int signal;
  void (*handler)(int);
} handlers[] = {
    {SIGINT, on_request_to_end},  {SIGTERM, on_request_to_end}, {SIGHUP, on_request_to_end},
    {SIGQUIT, on_request_to_end}, {SIGPIPE, on_request_to_end}, {SIGUSR1, on_request_to_end},
    {SIGUSR2, on_request_to_end}, {SIGALRM, on_request_to_end}, {SIGSEGV, on_fatal},
    {SIGBUS, on_fatal},           {SIGFPE, on_fatal},           {SIGILL, on_fatal},
    {SIGABRT, on_fatal},          {SIGTSTP, on_stop},           {SIGCONT, on_continue}};

}  // namespace

KeyMode::KeyMode() {
  if (tcgetattr(STDIN_FILENO, &own_settings) != 0 || isatty(STDOUT_FILENO) == 0 ||
      environment_value("TERM") == "dumb") {
    throw UsageError("`pmpp watch` needs a terminal.",
                     "In a script or a notebook, use `pmpp check`.");
  }
  key_settings = own_settings;
  key_settings.c_lflag &= ~(ICANON | ECHO);
  key_settings.c_cc[VMIN] = 1;
  key_settings.c_cc[VTIME] = 0;
  for (const auto& [signal, handler] : handlers) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, &earlier[signal]);
  }
  tcsetattr(STDIN_FILENO, TCSANOW, &key_settings);
}

KeyMode::~KeyMode() {
  // Keys that were never read must not reach the shell.
  tcflush(STDIN_FILENO, TCIFLUSH);
  tcsetattr(STDIN_FILENO, TCSANOW, &own_settings);
  for (const auto& [signal, handler] : handlers) sigaction(signal, &earlier[signal], nullptr);
  if (ending_signal != 0) raise(ending_signal);
}

bool KeyMode::is_asked_to_end() {
  return ending_signal != 0;
}

std::string KeyMode::read_keys() {
  char buffer[256];
  const ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return {};
  if (count <= 0) return {end_of_input};
  const std::string keys(buffer, count);
  return keys.substr(0, keys.find('\033'));
}

}  // namespace pmpp::cli
