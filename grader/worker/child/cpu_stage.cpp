// A pipeline exercise's stub tells the worker when a stage of host code begins and ends.
#include <string>

#include "grader/support/clock.hpp"
#include "grader/worker/child/watch.hpp"

namespace pmpp::worker {
namespace {

struct OpenStage {
  std::string name;
  std::uint64_t launches_before;
  Stopwatch clock;
};

void close(const OpenStage& stage) {
  Watch& state = watch();
  // A stage that launches a kernel has moved to the GPU, though its mark was left in place.
  if (state.activity->launches != stage.launches_before) return;
  const double seconds = stage.clock.seconds();
  if (state.simulator != nullptr) state.simulator->trace_stage(stage.name.c_str(), seconds);
  if (state.trace) state.trace->add_stage(stage.name.c_str(), seconds);
}

}  // namespace

/// Ends this thread's stage, and begins another unless `name` is null.
extern "C" [[gnu::visibility("default")]] void pmpp_cpu_stage(const char* name) {
  constexpr std::size_t longest_name = 40;
  thread_local std::optional<OpenStage> open;
  if (open) close(*open);
  open.reset();
  if (name != nullptr && watch().inside_solve)
    open = {std::string(name).substr(0, longest_name), watch().activity->launches};
}

}  // namespace pmpp::worker
