#include "grader/worker/mpirun.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <list>

#include "grader/support/error.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/shutdown.hpp"
#include "grader/support/text.hpp"
#include "grader/worker/rendezvous.hpp"
#include "grader/worker/worker_process.hpp"

namespace pmpp::worker {
namespace {

constexpr double start_seconds = 120;

constexpr const char* settings[] = {
    // Containers and notebooks run as root.
    "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    // Shared memory and loopback only: no network, no ssh, no search for displays or adapters.
    "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_osc=^ucx",
    "OMPI_MCA_coll=self,basic,libnbc", "OMPI_MCA_oob_tcp_if_include=lo",
    "OMPI_MCA_plm_rsh_agent=false", "HWLOC_COMPONENTS=-gl,-opencl,-cuda,-nvml", "PMIX_MCA_gds=hash",
    "NCCL_SOCKET_IFNAME=lo", "NCCL_NET=Socket", "NCCL_RAS_ENABLE=0",
    "NVSHMEM_REMOTE_TRANSPORT=none", "NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME=lo",
    "NVSHMEM_DISABLE_NCCL=1",
    // There may be more ranks than cores.
    "OMPI_MCA_mpi_yield_when_idle=1",
    // Each rank touches its own buffers itself and dies its own death, so faults can be explained.
    "OMPI_MCA_btl_vader_single_copy_mechanism=none", "OMPI_MCA_smsc=^cma,xpmem,knem",
    "OMPI_MCA_opal_signal="};

/// The process that mpirun started for a rank, and that the rank's worker is the child of.
struct Keeper {
  Channel channel;
  pid_t id = 0;

  /// Empty if it is gone.
  std::optional<std::string> next_message() {
    std::optional<std::string> message;
    while (!(message = channel.take_message()) && channel.receive()) {
    }
    return message;
  }
};

class Job {
 public:
  Job(const fs::path& mpirun, int ranks, std::vector<std::string> environment) {
    if (!loopback_) throw_errno("open libpmpp-loopback.so");
    const std::string path = folder_.path();
    const Descriptor open_folder(open(path.c_str(), O_PATH | O_CLOEXEC));
    for (int rank = 0; rank < ranks; ++rank) {
      const sockaddr_un address = rendezvous_address(open_folder, rank);
      const int listener =
          listeners_.emplace_back(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
      if (bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
          listen(listener, 1) != 0) {
        throw_errno("create a socket in " + path);
      }
    }
    environment.insert(environment.end(), std::begin(settings), std::end(settings));
    // mpirun is killed and cannot tidy up, so its files go where ours do.
    for (const char* name :
         {"TMPDIR", "OMPI_MCA_btl_vader_backing_directory", "OMPI_MCA_btl_sm_backing_directory"}) {
      environment.push_back(fmt::format("{}={}", name, path));
    }
    // By its descriptor, as this list cannot hold a path with a space.
    environment.push_back(fmt::format("LD_PRELOAD=/proc/{}/fd/{} {}", getpid(), loopback_.get(),
                                      environment_value("LD_PRELOAD")));
    mpirun_.emplace(
        Command{.arguments = {mpirun, "-n", std::to_string(ranks), "--host",
                              fmt::format("localhost:{}", ranks), "--oversubscribe", "--bind-to",
                              "none", private_folder() / "pmpp-worker", path},
                .environment = std::move(environment)});
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // Without mpirun the keepers are our children, and each ends when its socket closes.
  ~Job() {
    mpirun_.reset();
    for (Keeper& keeper : keepers_) {
      keeper.channel = Channel(Descriptor());
      TEMP_FAILURE_RETRY(waitpid(keeper.id, nullptr, 0));
    }
  }

  Keeper& await_keeper(int rank) {
    std::string printed;
    pollfd call{listeners_[rank].get(), POLLIN, 0};
    for (const Stopwatch clock; poll(&call, 1, 20) <= 0;) {
      const bool is_over = mpirun_->has_ended() || clock.seconds() > start_seconds;
      printed += mpirun_->read_output();
      if (!is_over) continue;
      wait_if_shutting_down();
      std::erase(printed, '-');  // it rules its messages off
      throw Error(fmt::format("mpirun did not start the ranks. {}",
                              trim(replace_all(printed.substr(0, 600), "\n", " "))),
                  "See whether `mpirun -n 2 hostname` works on this machine.");
    }
    Descriptor connection(accept4(call.fd, nullptr, nullptr, SOCK_CLOEXEC));
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
      throw_errno("reach a rank");
    return keepers_.emplace_back(Keeper{Channel(std::move(connection)), peer.pid});
  }

 private:
  TemporaryFolder folder_;
  Descriptor loopback_{
      open((private_folder() / "libpmpp-loopback.so").c_str(), O_RDONLY | O_CLOEXEC)};
  std::vector<Descriptor> listeners_;
  std::optional<Process> mpirun_;
  std::list<Keeper> keepers_;
};

class RankProcess final : public WorkerProcess {
 public:
  RankProcess(std::shared_ptr<Job> job, int rank, const Descriptor& socket)
      : job_(std::move(job)), keeper_(job_->await_keeper(rank)) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw_errno("create a pipe");
    output_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
    keeper_.channel.send("", {socket.get(), theirs.get()});
    id_ = static_cast<pid_t>(leading_number(keeper_.next_message().value_or("")));
    if (id_ <= 1) throw Error("A rank ended as soon as mpirun had started it.");
  }
  ~RankProcess() override { stop(); }

  pid_t id() const override { return id_; }
  int output_descriptor() const override { return output_.get(); }

  std::string read_output() override {
    char buffer[1 << 16];
    const ssize_t count = read(output_.get(), buffer, sizeof buffer);
    if (count == 0) output_ = Descriptor();
    return {buffer, static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  }

  std::uint64_t resident_bytes() const override {
    return read_memory_figure(fmt::format("/proc/{}/status", id_), "RssAnon");
  }

  bool has_ended() override {
    pollfd news{keeper_.channel.descriptor(), POLLIN, 0};
    return status_ || poll(&news, 1, 0) > 0;
  }

  // The keeper does not reap the worker yet, so its id cannot have passed to another process.
  ExitStatus stop() override {
    if (status_) return *status_;
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    const std::string ending = keeper_.next_message().value_or("signal 9");
    wait_if_shutting_down();
    const int number = static_cast<int>(leading_number(ending.substr(ending.find(' ') + 1)));
    status_ = ending.starts_with("signal") ? ExitStatus{128 + number, number} : ExitStatus{number};
    return *status_;
  }

 private:
  std::shared_ptr<Job> job_;
  Keeper& keeper_;
  Descriptor output_;
  pid_t id_ = 0;
  std::optional<ExitStatus> status_;
};

}  // namespace

std::vector<std::unique_ptr<Client>> start_with_mpirun(const fs::path& mpirun, int ranks,
                                                       std::vector<std::string> environment) {
  const auto job = std::make_shared<Job>(mpirun, ranks, std::move(environment));
  std::vector<std::unique_ptr<Client>> clients;
  for (int rank = 0; rank < ranks; ++rank) {
    auto [ours, theirs] = make_socket_pair();
    clients.push_back(std::make_unique<Client>(std::move(ours),
                                               std::make_unique<RankProcess>(job, rank, theirs)));
  }
  return clients;
}

}  // namespace pmpp::worker
