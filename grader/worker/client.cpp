#include "grader/worker/client.hpp"

#include <poll.h>

#include <algorithm>
#include <cstring>

#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"
#include "grader/worker/worker_process.hpp"

namespace pmpp::worker {
namespace {

constexpr std::size_t kept_output_bytes = 8192;
constexpr int tick_milliseconds = 10;
constexpr double guard_seconds = 0.05;
// A longer gap between two looks means that pmpp was suspended, which is not the student's time.
constexpr double longest_tick_seconds = 0.1;

class ChildProcess final : public WorkerProcess {
 public:
  explicit ChildProcess(const Command& command) : process_(command) {}

  pid_t id() const override { return process_.program_id(); }
  int output_descriptor() const override { return process_.output_descriptor(); }
  std::string read_output() override { return process_.read_output(); }
  std::uint64_t resident_bytes() const override { return process_.resident_bytes(); }
  bool has_ended() override { return process_.has_ended(); }
  ExitStatus stop() override { return process_.stop(); }

 private:
  Process process_;
};

template <std::size_t size>
void terminate(char (&text)[size]) {
  text[size - 1] = '\0';
}

}  // namespace

Client::Client(const std::vector<std::string>& environment, Guard guard)
    : guard_(std::move(guard)) {
  auto [ours, theirs] = make_socket_pair();
  channel_ = Channel(std::move(ours));
  const Command command{.arguments = {private_folder() / "pmpp-worker"},
                        .environment = environment,
                        .descriptors = {{theirs.get(), channel_descriptor}}};
  process_ = std::make_unique<ChildProcess>(guard_.confine ? guard_.confine(command) : command);
}

Client::Client(Descriptor socket, std::unique_ptr<WorkerProcess> process)
    : channel_(std::move(socket)), process_(std::move(process)) {}

Client::~Client() {
  const TimedStep step("end a worker");
  process_.reset();
}

Activity Client::activity() const {
  Activity copy;
  std::memcpy(&copy, activity_.data(), sizeof copy);
  terminate(copy.missing_function);
  terminate(copy.communication.call);
  terminate(copy.communication.file);
  terminate(copy.communication.error);
  return copy;
}

Reply Client::exchange(const Request& request, const Limits& limits,
                       const std::vector<int>& descriptors) {
  send(request, limits, descriptors);
  while (true) {
    if (std::optional<Reply> reply = look(limits, tick_milliseconds)) return std::move(*reply);
  }
}

void Client::send(const Request& request, const Limits& limits,
                  const std::vector<int>& descriptors) {
  spent_ = {.output_before = output_.bytes};
  const std::string message = encode(request);
  step_.emplace("worker " + std::to_string(process_->id()), message);
  if (!channel_.send(message, descriptors)) stop(Stopped::Reason::ended, limits);
}

std::optional<Reply> Client::look(const Limits& limits, int wait_milliseconds) {
  using enum Stopped::Reason;
  pollfd sources[] = {{channel_.descriptor(), POLLIN, 0},
                      {process_->output_descriptor(), POLLIN, 0}};
  poll(sources, 2, wait_milliseconds);
  if (sources[1].revents != 0) collect_output();
  if (output_.bytes - spent_.output_before > limits.output_bytes) stop(output, limits);
  if (sources[0].revents != 0 && !channel_.receive()) stop(ended, limits);
  if (spent_.tick.seconds() * 1000 >= tick_milliseconds) enforce(limits, sources[0].revents == 0);

  const std::optional<std::string> message = channel_.take_message();
  if (!message) return std::nullopt;
  step_.reset();
  std::optional<Reply> reply = decode_reply(*message);
  // The worker flushes its output before it replies, so one more read empties the pipe.
  collect_output();
  if (!reply) stop(garbled, limits);
  if (const auto* failure = std::get_if<Failure>(&*reply)) throw Error(failure->text);
  return reply;
}

void Client::enforce(const Limits& limits, bool is_silent) {
  using enum Stopped::Reason;
  const double elapsed = std::min(std::exchange(spent_.tick, {}).seconds(), longest_tick_seconds);
  const Activity now = activity();
  // A rank that stays in one MPI call is held up by another, whose own limits apply.
  const std::uint64_t changes = now.communication.changes;
  if (std::exchange(spent_.communications, changes) != changes || changes % 2 == 0) {
    (now.inside_runtime > 0 ? spent_.runtime_seconds : spent_.host_seconds) += elapsed;
  }
  // A child that the student forked can keep the socket open after the worker has gone.
  if (is_silent && process_->has_ended()) stop(ended, limits);
  if (spent_.host_seconds > limits.host_seconds) stop(host_time, limits);
  if (spent_.runtime_seconds > limits.runtime_seconds) stop(runtime_time, limits);
  if (process_->resident_bytes() > limits.memory_bytes) stop(memory, limits);
  if (!guard_.is_overrun || since_guard_looked_.seconds() < guard_seconds) return;
  since_guard_looked_ = {};
  // The case's own data and pinned memory are shared too.
  if (guard_.is_overrun(process_->id(), 3 * limits.memory_bytes)) stop(quota, limits);
}

void Client::collect_output() {
  const std::string more = process_->read_output();
  output_.bytes += more.size();
  output_.beginning.append(more, 0, kept_output_bytes - output_.beginning.size());
}

void Client::stop(Stopped::Reason reason, const Limits& limits) {
  if (reason == Stopped::Reason::ended) {
    // Its socket closes before its exit is complete. One that lives on has only closed the socket.
    const Stopwatch patience;
    while (!process_->has_ended() && patience.seconds() < 5) poll(nullptr, 0, 1);
    if (!process_->has_ended()) reason = Stopped::Reason::garbled;
  }
  const ExitStatus status = process_->stop();
  collect_output();
  throw Stopped{reason, status, limits};
}

}  // namespace pmpp::worker
