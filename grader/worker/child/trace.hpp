#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "grader/findings/operation.hpp"
#include "grader/support/clock.hpp"

namespace pmpp::worker {

/// Times the kernels, copies and messages of one call of `solve` on a GPU, from its construction.
/// Queued work lies between two events in its own stream, so a time includes any wait for a copy
/// engine or for SMs that other streams are using.
class Trace {
 public:
  Trace();
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  /// `queue` makes the runtime call, and its error is returned. `kernel` is null for a graph.
  int launch(const void* kernel, void* stream, const std::function<int()>& queue);
  int copy(bool to_device, std::size_t bytes, void* stream, const std::function<int()>& queue);
  void begin_message(const char* call, bool receives);
  void end_message();
  /// A stage of host code that has just ended.
  void add_stage(const char* name, double seconds);
  void note_return();

  /// Once the device is idle.
  std::vector<Operation> read();

 private:
  struct Entry {
    Operation operation;
    const void* kernel = nullptr;
    void* started = nullptr;
    void* ended = nullptr;
  };

  int time(Entry entry, void* stream, const std::function<int()>& queue);
  void* record(void* stream);
  void add_on_host(Operation::Kind kind, const char* name, double seconds = 0);

  std::mutex mutex_;
  std::vector<void*> events_;
  std::size_t events_used_ = 0;
  std::vector<void*> streams_{nullptr};
  std::vector<Entry> entries_;
  std::size_t open_messages_ = 0;  // the entries from here on
  void* origin_ = nullptr;
  Stopwatch clock_;
};

}  // namespace pmpp::worker
