#include "grader/worker/child/keeper.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/worker/channel.hpp"
#include "grader/worker/protocol.hpp"
#include "grader/worker/rendezvous.hpp"

namespace pmpp::worker {
namespace {

Channel call_pmpp(const char* folder) {
  const Descriptor open_folder(open(folder, O_PATH | O_CLOEXEC));
  const auto rank = static_cast<int>(leading_number(environment_value("OMPI_COMM_WORLD_RANK")));
  const sockaddr_un address = rendezvous_address(open_folder, rank);
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    std::perror("pmpp-worker cannot reach pmpp");
    _exit(1);
  }
  return Channel(std::move(connection));
}

[[noreturn]] void keep(pid_t worker, Channel& pmpp) {
  pmpp.send(std::to_string(worker));
  siginfo_t ending{};
  TEMP_FAILURE_RETRY(waitid(P_PID, worker, &ending, WEXITED | WNOWAIT));
  pmpp.send((ending.si_code == CLD_EXITED ? "exit " : "signal ") +
            std::to_string(ending.si_status));
  while (pmpp.receive()) {
  }
  waitpid(worker, nullptr, 0);
  _exit(0);
}

}  // namespace

void become_rank(const char* rendezvous_folder) {
  int socket = -1;
  {
    Channel pmpp = call_pmpp(rendezvous_folder);
    if (!pmpp.receive()) _exit(1);
    std::vector<Descriptor> given = pmpp.take_descriptors();  // the socket, and a pipe for output
    const pid_t worker = given.size() == 2 ? fork() : -1;
    if (worker < 0) _exit(1);
    if (worker > 0) {
      given.clear();
      keep(worker, pmpp);
    }
    setpgid(0, 0);
    dup2(given[1].get(), STDOUT_FILENO);
    dup2(given[1].get(), STDERR_FILENO);
    socket = fcntl(given[0].get(), F_DUPFD, channel_descriptor + 1);
  }
  dup2(socket, channel_descriptor);
  close(socket);
}

}  // namespace pmpp::worker
