// Streams, events and waiting.
#include <algorithm>
#include <cstdio>

#include "grader/simulator/runtime/runtime.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uintptr_t legacy_stream = 1;      // cudaStreamLegacy
constexpr std::uintptr_t per_thread_stream = 2;  // cudaStreamPerThread
constexpr unsigned non_blocking = 1;             // cudaStreamNonBlocking
constexpr unsigned event_flags = 7;
constexpr unsigned untimed = 2;  // cudaEventDisableTiming
constexpr double event_seconds = 1e-6;

// Never the same twice, so that a destroyed stream or event is recognised.
api::Handle new_handle() {
  static std::uintptr_t next = 0x5100'0000;
  return reinterpret_cast<api::Handle>(next += 16);
}

template <class Value>
Value& find_in(std::map<const void*, Value>& table, api::Handle handle, const std::string& what,
               const SourceLine& where = {}) {
  const auto found = table.find(handle);
  if (found != table.end()) return found->second;
  fail(Status::invalid_handle,
       {.kind = "runtime-call",
        .cause = "invalid-" + what,
        .where = where,
        .message = host_thread().call + (" failed: its " + what) +
                   " was never created, or has been destroyed.",
        .advice = "Create each " + what + " before its first use, and destroy it after its last."});
}

Event& find_event(api::Handle event) {
  return find_in(runtime().context.events, event, "event");
}

}  // namespace

Stream& find_stream(api::Handle stream, const SourceLine& where) {
  Runtime& state = runtime();
  const auto number = reinterpret_cast<std::uintptr_t>(stream);
  if (number <= legacy_stream) return state.timeline.default_stream();
  if (number != per_thread_stream) return find_in(state.context.streams, stream, "stream", where);
  const auto [entry, is_new] = state.context.streams.try_emplace(&host_thread());
  if (is_new) entry->second = state.timeline.open_stream();
  return entry->second;
}

void wait_for(const Moment& moment) {
  Runtime& state = runtime();
  state.timeline.wait_on_host(moment);
  trace_on_host(Operation::Kind::wait, host_thread().call);
  if (!state.kernel_output.empty()) {
    std::fwrite(state.kernel_output.data(), 1, state.kernel_output.size(), stdout);
    std::fflush(stdout);
    state.kernel_output.clear();
  }
  state.context.fault_is_known = state.context.fault != Status::success;
  api::require(!state.context.fault_is_known, state.context.fault);
}

api::Handle api::create_stream(unsigned flags, int priority) {
  require(flags <= non_blocking);
  const auto handle = new_handle();
  Stream& stream = runtime().context.streams[handle] = runtime().timeline.open_stream();
  stream.is_blocking = flags != non_blocking;
  stream.priority = std::clamp(priority, device::highest_stream_priority, 0);
  return handle;
}

void api::destroy_stream(Handle stream) {
  Runtime& state = runtime();
  require(reinterpret_cast<std::uintptr_t>(stream) > per_thread_stream, Status::invalid_handle);
  state.timeline.close_stream(find_stream(stream));
  state.context.streams.erase(stream);
}

unsigned api::stream_flags(Handle stream) {
  return find_stream(stream).is_blocking ? 0 : non_blocking;
}

int api::stream_priority(Handle stream) {
  return find_stream(stream).priority;
}

void api::synchronize_device() {
  wait_for(runtime().timeline.everything());
}

void api::synchronize_stream(Handle stream) {
  wait_for(runtime().timeline.next_in(find_stream(stream)));
}

void api::wait_for_event(Handle stream, Handle event) {
  Stream& waiting = find_stream(stream);
  if (const std::optional<Moment>& moment = find_event(event).recorded) waiting.done.join(*moment);
  runtime().timeline.end_operation(waiting, 0);
}

// The function may tell another host thread that the stream's work is over, so the host has waited.
void api::run_host_function(Handle stream, void (*function)(void*), void* argument) {
  synchronize_stream(stream);
  const char* const name = std::exchange(host_thread().call, nullptr);
  function(argument);
  host_thread().call = name;
  runtime().guard.lower();
}

api::Handle api::create_event(unsigned flags) {
  require(flags <= event_flags);
  const auto handle = new_handle();
  runtime().context.events[handle].is_timed = (flags & untimed) == 0;
  return handle;
}

void api::destroy_event(Handle event) {
  find_event(event);
  runtime().context.events.erase(event);
}

void api::record_event(Handle event, Handle stream) {
  Event& marker = find_event(event);
  Stream& queue = find_stream(stream);
  marker.order = runtime().timeline.begin_operation(queue);
  runtime().timeline.end_operation(queue, event_seconds);
  marker.recorded = queue.done;
}

void api::synchronize_event(Handle event) {
  wait_for(find_event(event).recorded.value_or(Moment{}));
}

float api::milliseconds_between(Handle start, Handle stop) {
  const Event& first = find_event(start);
  const Event& last = find_event(stop);
  require(first.is_timed && last.is_timed && first.recorded && last.recorded,
          Status::invalid_handle);
  if (!runtime().timeline.host().follows(last.order)) {
    report({.kind = "runtime-call",
            .cause = "event-not-reached",
            .severity = Severity::note,
            .message =
                "cudaEventElapsedTime is called before the host has waited for the second "
                "event. A GPU that is still busy answers cudaErrorNotReady and gives no time.",
            .advice = "Recording an event only queues it. Wait for it with cudaEventSynchronize."});
    synchronize_event(stop);
  }
  return static_cast<float>((last.recorded->seconds - first.recorded->seconds) * 1e3);
}

}  // namespace pmpp::simulator
