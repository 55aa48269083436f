// Notes what a call queues and waits for, and what each of those steps is sure to come after.
#include <algorithm>

#include "grader/simulator/runtime/runtime.hpp"

namespace pmpp::simulator {

void trace(Operation operation, const StreamOrder& order) {
  Runtime& state = runtime();
  std::optional<Trace>& notes = state.history.trace;
  if (!notes || notes->operations.size() >= most_operations) return;
  for (const auto& [stream, queued] : notes->places) {
    const auto later = queued.upper_bound(stream < order.clock.size() ? order.clock[stream] : 0);
    if (later != queued.begin()) operation.after.push_back(std::prev(later)->second);
  }
  if (operation.is_queued()) {
    operation.stream = order.stream;
    notes->places[order.stream][order.clock[order.stream]] = notes->operations.size();
  }
  if (operation.where.line == 0) operation.where = state.lines.current();
  notes->operations.push_back(std::move(operation));
}

void trace_on_host(Operation::Kind kind, const char* call) {
  const std::lock_guard lock(runtime().mutex);
  if (!runtime().history.trace) return;
  trace({.kind = kind, .name = call != nullptr ? call : ""}, {0, runtime().timeline.host().clock});
}

}  // namespace pmpp::simulator
