#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "grader/support/process.hpp"
#include "grader/support/shared_memory.hpp"
#include "grader/worker/channel.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::worker {

/// What one request may take before the worker is killed.
struct Limits {
  double host_seconds = 120;     // outside CUDA calls
  double runtime_seconds = 120;  // waiting inside them
  std::uint64_t memory_bytes = std::uint64_t{64} << 30;
  std::uint64_t output_bytes = std::uint64_t{64} << 20;
};

/// Thrown when the worker gives no reply. By then it is dead.
struct Stopped {
  enum class Reason { ended, garbled, host_time, runtime_time, memory, output };
  Reason reason;
  ExitStatus status;
  Limits limits;
};

/// pmpp's side of one worker process.
class Client {
 public:
  explicit Client(const std::vector<std::string>& environment);

  /// Throws Stopped, or an Error if the reply is a Failure.
  template <class Answer>
  Answer ask(const Request& request, const Limits& limits = {},
             const std::vector<int>& descriptors = {}) {
    Reply reply = exchange(request, limits, descriptors);
    if (!std::holds_alternative<Answer>(reply)) stop(Stopped::Reason::garbled, limits);
    return std::get<Answer>(std::move(reply));
  }

  Gpu start(const Start& request) { return ask<Gpu>(request, {}, {activity_.descriptor()}); }

  /// Of the latest call of `solve`.
  Activity activity() const;

  struct Output {
    std::string beginning;
    std::uint64_t bytes = 0;
  };
  /// What the worker has printed since this was last called.
  Output take_output() { return std::exchange(output_, {}); }

 private:
  Reply exchange(const Request& request, const Limits& limits, const std::vector<int>& descriptors);
  std::string await_message(const Limits& limits);
  void collect_output();
  [[noreturn]] void stop(Stopped::Reason reason, const Limits& limits);

  SharedMemory activity_{sizeof(Activity)};
  Channel channel_{Descriptor()};
  std::unique_ptr<Process> process_;
  Output output_;
};

}  // namespace pmpp::worker
