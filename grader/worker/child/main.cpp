// The worker: the only process in which a student's exercise runs.
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "grader/worker/channel.hpp"
#include "grader/worker/child/keeper.hpp"
#include "grader/worker/child/server.hpp"

namespace {

// Even after `kill -9` of pmpp, and in the middle of an endless loop, the worker must not stay.
void end_when_pmpp_is_gone(int channel) {
  pollfd peer{channel, POLLRDHUP, 0};
  while (poll(&peer, 1, -1) <= 0) {
  }
  kill(-getpid(), SIGKILL);
  _exit(0);
}

}  // namespace

int main(int count, char** arguments) {
  using namespace pmpp::worker;
  if (count > 1) become_rank(arguments[1]);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  // What was printed before a crash is what the student most wants to see.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC);
  std::thread(end_when_pmpp_is_gone, fcntl(channel_descriptor, F_DUPFD_CLOEXEC, 0)).detach();

  const pid_t worker = getpid();
  Channel channel{pmpp::Descriptor(channel_descriptor)};
  Server server;
  while (channel.receive()) {
    while (const auto message = channel.take_message()) {
      const Reply reply = server.serve(decode_request(*message), channel.take_descriptors());
      std::fflush(nullptr);
      if (getpid() != worker) _exit(0);  // a fork of the student's has returned from `solve`
      channel.send(encode(reply));
    }
  }
  _exit(0);
}
