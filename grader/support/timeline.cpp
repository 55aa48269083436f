#include "grader/support/timeline.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

const Stopwatch since_start;

}  // namespace

TimedStep::TimedStep(std::string_view name, std::string_view detail) {
  static const bool is_wanted = !environment_value("PMPP_TIMELINE").empty();
  if (is_wanted) name_ = printable(fmt::format("{} {}", name, detail), 70);
}

TimedStep::~TimedStep() {
  if (name_.empty()) return;
  const double seconds = clock_.seconds();
  fmt::print(stderr, "{:9.1f} +{:7.1f} ms  thread {}  {}\n",
             1000 * (since_start.seconds() - seconds), 1000 * seconds, gettid() - getpid(), name_);
}

}  // namespace pmpp
