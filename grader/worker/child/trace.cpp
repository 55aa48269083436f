#include "grader/worker/child/trace.hpp"

#include <algorithm>

#include "grader/support/text.hpp"
#include "grader/worker/child/cuda.hpp"

namespace pmpp::worker {
namespace {

using Kind = Operation::Kind;

// Made ahead, so that making them does not stretch the call.
constexpr std::size_t ready_events = 512;

void* create_event() {
  void* event = nullptr;
  cuda::call("cudaEventCreate", &event);
  return event;
}

double seconds_between(void* from, void* to) {
  float milliseconds = 0;
  cuda::call("cudaEventElapsedTime", &milliseconds, from, to);
  return milliseconds * 1e-3;
}

// Runtimes before CUDA 12.3 cannot tell.
std::string name_of(const void* kernel) {
  const char* symbol = nullptr;
  if (kernel == nullptr) return "graph";
  if (cuda::runtime().find("cudaFuncGetName") == nullptr ||
      cuda::call("cudaFuncGetName", &symbol, kernel) != 0 || symbol == nullptr) {
    return "kernel";
  }
  std::string name = replace_all(demangle(symbol), "(anonymous namespace)::", "");
  if (name.starts_with("void ")) name.erase(0, 5);
  return name.substr(0, name.find('('));
}

}  // namespace

Trace::Trace() : events_(ready_events) {
  std::ranges::generate(events_, create_event);
  cuda::synchronize();
  origin_ = record(nullptr);
  cuda::synchronize();
  clock_ = {};
}

Trace::~Trace() {
  for (void* event : events_) cuda::call("cudaEventDestroy", event);
}

void* Trace::record(void* stream) {
  const std::lock_guard lock(mutex_);
  if (events_used_ == events_.size()) events_.push_back(create_event());
  cuda::call("cudaEventRecord", events_[events_used_], stream);
  return events_[events_used_++];
}

int Trace::time(Entry entry, void* stream, const std::function<int()>& queue) {
  if (std::unique_lock lock(mutex_); entries_.size() >= most_operations) {
    lock.unlock();
    return queue();
  }
  entry.started = record(stream);
  const int error = queue();
  entry.ended = record(stream);

  const std::lock_guard lock(mutex_);
  entry.operation.stream = std::ranges::find(streams_, stream) - streams_.begin();
  if (entry.operation.stream == streams_.size()) streams_.push_back(stream);
  if (error == 0) entries_.push_back(std::move(entry));
  return error;
}

int Trace::launch(const void* kernel, void* stream, const std::function<int()>& queue) {
  return time({{.kind = Kind::kernel}, kernel}, stream, queue);
}

int Trace::copy(bool to_device, std::size_t bytes, void* stream,
                const std::function<int()>& queue) {
  return time({{.kind = to_device ? Kind::copy_in : Kind::copy_out, .amount = bytes}}, stream,
              queue);
}

void Trace::add_on_host(Kind kind, const char* name, double seconds) {
  const std::lock_guard lock(mutex_);
  if (entries_.size() >= most_operations) return;
  const double now = clock_.seconds();
  entries_.push_back({{.kind = kind, .name = name, .start = now - seconds, .end = now}});
}

void Trace::begin_message(const char* call, bool receives) {
  add_on_host(receives ? Kind::receive : Kind::send, call);
}

void Trace::end_message() {
  const std::lock_guard lock(mutex_);
  for (; open_messages_ < entries_.size(); ++open_messages_) {
    entries_[open_messages_].operation.end = clock_.seconds();
  }
}

void Trace::add_stage(const char* name, double seconds) {
  add_on_host(Kind::stage, name, seconds);
}

void Trace::note_return() {
  add_on_host(Kind::finish, "");
}

std::vector<Operation> Trace::read() {
  std::vector<Operation> operations;
  for (const Entry& entry : entries_) {
    Operation& operation = operations.emplace_back(entry.operation);
    if (!operation.is_queued()) continue;
    if (operation.kind == Kind::kernel) operation.name = name_of(entry.kernel);
    operation.start = seconds_between(origin_, entry.started);
    operation.end = seconds_between(origin_, entry.ended);
  }
  cuda::call("cudaGetLastError");  // none of ours is the student's
  return operations;
}

}  // namespace pmpp::worker
