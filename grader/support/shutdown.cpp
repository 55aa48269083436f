#include "grader/support/shutdown.hpp"

#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <thread>

#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

std::atomic<int> received_signal = 0;
sem_t signal_arrived;

void kill_children() {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", ignored)) {
    const auto id = static_cast<pid_t>(leading_number(entry.path().filename().string()));
    siginfo_t info{};
    // waitid succeeds for our own children only.
    if (id > 0 && waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) == 0) kill(id, SIGKILL);
  }
}

// As subreaper we inherit each killed child's own children, so repeat until none is left.
void end_descendants() {
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    kill_children();
    // Not a blocking wait: another thread may reap that child, and leave us waiting for its own.
    usleep(1000);
  }
}

void note_signal(int signal) {
  received_signal = signal;
  sem_post(&signal_arrived);
}

void shut_down_on_signal() {
  TEMP_FAILURE_RETRY(sem_wait(&signal_arrived));
  end_descendants();
  TemporaryFolder::remove_all_now();
  // Dying of the signal itself tells a calling shell loop to stop too.
  std::signal(received_signal, SIG_DFL);
  raise(received_signal);
}

}  // namespace

CleanShutdown::CleanShutdown() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sem_init(&signal_arrived, 0, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal, note_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // as by nohup
  }
  std::thread(shut_down_on_signal).detach();
}

CleanShutdown::~CleanShutdown() {
  wait_if_shutting_down();
  end_descendants();
}

void wait_if_shutting_down() {
  while (received_signal != 0) pause();
}

}  // namespace pmpp
