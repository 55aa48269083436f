#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "grader/support/clock.hpp"
#include "grader/support/process.hpp"
#include "grader/support/shared_memory.hpp"
#include "grader/support/timeline.hpp"
#include "grader/worker/channel.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::worker {

/// What one request may take before the worker is killed.
struct Limits {
  double host_seconds = 120;     // outside CUDA calls
  double runtime_seconds = 120;  // waiting inside them
  std::uint64_t memory_bytes = std::uint64_t{64} << 30;
  std::uint64_t output_bytes = std::uint64_t{64} << 20;
  double deadlock_seconds = 120;  // in which all ranks wait for each other
};

/// Thrown when the worker gives no reply. By then it is dead.
struct Stopped {
  enum class Reason { ended, garbled, host_time, runtime_time, memory, output, deadlock, quota };
  Reason reason;
  ExitStatus status;
  Limits limits;
  int rank = -1;  // the one to blame, among several
};

class WorkerProcess;

/// pmpp's side of one worker process.
class Client {
 public:
  /// How a sandbox starts a worker, and whether that has taken more than it may.
  struct Guard {
    std::function<Command(Command)> confine;
    std::function<bool(pid_t, std::uint64_t most_shared_bytes)> is_overrun;
  };

  /// Starts a worker.
  explicit Client(const std::vector<std::string>& environment, Guard guard = {});
  /// For a worker that runs already.
  Client(Descriptor socket, std::unique_ptr<WorkerProcess> process);
  ~Client();

  /// Throws Stopped, or an Error if the reply is a Failure.
  template <class Answer>
  Answer ask(const Request& request, const Limits& limits = {},
             const std::vector<int>& descriptors = {}) {
    Reply reply = exchange(request, limits, descriptors);
    if (!std::holds_alternative<Answer>(reply)) stop(Stopped::Reason::garbled, limits);
    return std::get<Answer>(std::move(reply));
  }

  Gpu start(const Start& request) { return ask<Gpu>(request, {}, {activity_.descriptor()}); }

  /// `ask` in steps, so that several workers can be asked at once: send, then look until the reply
  /// is there. They throw as `ask` does.
  void send(const Request& request, const Limits& limits, const std::vector<int>& descriptors = {});
  std::optional<Reply> look(const Limits& limits, int wait_milliseconds);
  /// For poll(): readable when a look is worth while.
  int descriptor() const { return channel_.descriptor(); }
  const WorkerProcess& process() const { return *process_; }
  /// Kills the worker, and throws Stopped.
  [[noreturn]] void stop(Stopped::Reason reason, const Limits& limits);

  /// Of the latest call of `solve`.
  Activity activity() const;

  struct Output {
    std::string beginning;
    std::uint64_t bytes = 0;
  };
  /// What the worker has printed since this was last called.
  Output take_output() { return std::exchange(output_, {}); }

 private:
  /// What the request in hand has taken so far.
  struct Spent {
    std::uint64_t output_before = 0;
    double host_seconds = 0;
    double runtime_seconds = 0;
    std::uint64_t communications = 0;  // Communication::changes, at the last tick
    Stopwatch tick;
  };

  Reply exchange(const Request& request, const Limits& limits, const std::vector<int>& descriptors);
  void enforce(const Limits& limits, bool is_silent);
  void collect_output();

  SharedMemory activity_{sizeof(Activity)};
  Channel channel_{Descriptor()};
  std::unique_ptr<WorkerProcess> process_;
  Guard guard_;
  Stopwatch since_guard_looked_;
  Spent spent_;
  std::optional<TimedStep> step_;
  Output output_;
};

}  // namespace pmpp::worker
