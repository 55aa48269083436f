#include "grader/worker/client.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "grader/support/clock.hpp"
#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"

namespace pmpp::worker {
namespace {

constexpr std::size_t kept_output_bytes = 8192;
constexpr int tick_milliseconds = 10;
// A longer gap between two looks means that pmpp was suspended, which is not the student's time.
constexpr double longest_tick_seconds = 0.1;

}  // namespace

Client::Client(const std::vector<std::string>& environment) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw_errno("create a socket");
  channel_ = Channel(Descriptor(ends[0]));
  const Descriptor theirs(ends[1]);
  process_ =
      std::make_unique<Process>(Command{.arguments = {private_folder() / "pmpp-worker"},
                                        .environment = environment,
                                        .descriptors = {{theirs.get(), channel_descriptor}}});
}

Activity Client::activity() const {
  Activity copy;
  std::memcpy(&copy, activity_.data(), sizeof copy);
  copy.missing_function[sizeof copy.missing_function - 1] = '\0';
  return copy;
}

Reply Client::exchange(const Request& request, const Limits& limits,
                       const std::vector<int>& descriptors) {
  if (!channel_.send(encode(request), descriptors)) stop(Stopped::Reason::ended, limits);
  std::optional<Reply> reply = decode_reply(await_message(limits));
  // The worker flushes its output before it replies, so one more read empties the pipe.
  collect_output();
  if (!reply) stop(Stopped::Reason::garbled, limits);
  if (const auto* failure = std::get_if<Failure>(&*reply)) throw Error(failure->text);
  return std::move(*reply);
}

std::string Client::await_message(const Limits& limits) {
  using enum Stopped::Reason;
  const std::uint64_t output_before = output_.bytes;
  double host_seconds = 0;
  double runtime_seconds = 0;
  Stopwatch tick;
  while (true) {
    if (std::optional<std::string> message = channel_.take_message()) return std::move(*message);
    pollfd sources[] = {{channel_.descriptor(), POLLIN, 0},
                        {process_->output_descriptor(), POLLIN, 0}};
    poll(sources, 2, tick_milliseconds);
    if (sources[1].revents != 0) collect_output();
    if (output_.bytes - output_before > limits.output_bytes) stop(output, limits);
    if (sources[0].revents != 0 && !channel_.receive()) stop(ended, limits);
    if (tick.seconds() * 1000 < tick_milliseconds) continue;

    const double elapsed = std::min(std::exchange(tick, {}).seconds(), longest_tick_seconds);
    (activity().inside_runtime > 0 ? runtime_seconds : host_seconds) += elapsed;
    // A child that the student forked can keep the socket open after the worker has gone.
    if (sources[0].revents == 0 && process_->has_ended()) stop(ended, limits);
    if (host_seconds > limits.host_seconds) stop(host_time, limits);
    if (runtime_seconds > limits.runtime_seconds) stop(runtime_time, limits);
    if (process_->resident_bytes() > limits.memory_bytes) stop(memory, limits);
  }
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
