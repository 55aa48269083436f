#include "grader/worker/child/rank.hpp"

#include <unistd.h>

#include <cstdio>

#include "grader/worker/child/library.hpp"
#include "grader/worker/child/watch.hpp"
#include "grader/worker/ranks/link.hpp"

namespace pmpp::worker::rank {
namespace {

const ranks::Job* job = nullptr;
const simulator::Control* simulated = nullptr;

template <std::size_t size>
void keep(char (&field)[size], const char* text) {
  std::snprintf(field, size, "%s", text);
}

Communication& describe(const char* call) {
  Communication& state = watch().activity->communication;
  keep(state.call, call);
  if (simulated != nullptr) state.line = simulated->locate(state.file, sizeof state.file);
  return state;
}

void enter(const char* call, int peer, ranks::Traffic traffic) {
  Communication& state = describe(call);
  state.peer = peer;
  for (const bool receives : {false, true}) {
    if ((traffic & (receives ? ranks::receives : ranks::sends)) == 0) continue;
    if (simulated != nullptr) simulated->trace_message(call, receives);
    if (watch().trace) watch().trace->begin_message(call, receives);
  }
  add(state.changes, 1);
}

void leave() {
  add(watch().activity->communication.changes, 1);
  if (watch().trace) watch().trace->end_message();
}

// MPI's error handler is not told which call it was.
void fail(const char* call, const char* reason) {
  Communication& state = watch().activity->communication;
  if (call != nullptr || state.changes % 2 == 0) describe(call != nullptr ? call : "An MPI call");
  keep(state.error, reason);
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace

void join(const std::string& library, const simulator::Control* simulator) {
  simulated = simulator;
  static const ranks::Host host{enter, leave, fail,
                                simulator != nullptr ? simulator->carry : nullptr};
  job = Library(library, true)
            .function<const ranks::Job*(const ranks::Host*)>(ranks::join_symbol)(&host);
}

void wait_for_others() {
  if (job != nullptr) job->barrier();
}

}  // namespace pmpp::worker::rank
