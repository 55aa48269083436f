#include "grader/analysis/stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grader/analysis/amdahl.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Place = Step::Place;

Step step_of(const Operation& operation) {
  switch (operation.kind) {
    case Operation::Kind::stage:
      return {Place::cpu, operation.name};
    case Operation::Kind::kernel:
      return {Place::gpu, operation.name};
    case Operation::Kind::copy_in:
      return {Place::copy_in, "", operation.amount};
    case Operation::Kind::copy_out:
      return {Place::copy_out, "", operation.amount};
    default:
      return {};
  }
}

}  // namespace

std::string Step::title() const {
  if (place == Place::other) return "other host code";
  if (place == Place::cpu || place == Place::gpu) return printable(name, 32);
  return runs == 1 ? "copy of " + format_bytes(bytes)
                   : fmt::format("{} copies of {}", runs, format_bytes(bytes));
}

const char* Step::place_text() const {
  constexpr const char* texts[] = {"on the CPU", "on the GPU", "to the GPU", "to the host",
                                   "on the CPU"};
  return texts[static_cast<int>(place)];
}

double Stages::seconds() const {
  double total = 0;
  for (const Step& step : steps) total += step.seconds;
  return total;
}

double Stages::ceiling(const Step& step) const {
  return amdahl(share(step), INFINITY).ceiling;
}

const Step& Stages::next() const {
  return *std::ranges::max_element(steps, {}, &Step::seconds);
}

std::string Stages::advice() const {
  const Step& step = next();
  const bool has_cpu_stage = std::ranges::count(steps, Place::cpu, &Step::place) > 0;
  const char* remedy = "";
  switch (step.place) {
    case Place::cpu:
      remedy = "Move this stage to the GPU.";
      break;
    case Place::gpu:
      remedy = "Now a faster kernel would pay; `pmpp profile` shows its costly lines.";
      break;
    case Place::copy_in:
    case Place::copy_out:
      remedy = has_cpu_stage ? "No faster kernel helps with that. Would less travel if the stage "
                               "beside this copy ran on the GPU?"
                             : "No faster kernel helps with that. If these bytes must travel, "
                               "chapter 23 shows how to overlap copies with kernels.";
      break;
    case Place::other:
      remedy = "Look for large host arrays that are allocated or cleared in every call.";
      break;
  }
  return fmt::format("Attack next: {} {}, with {:.0f}% of the time. {}", step.title(),
                     step.place_text(), 100 * share(step), remedy);
}

std::vector<Step> group_steps(const std::vector<Operation>& operations) {
  std::vector<Step> steps;
  for (const Operation& operation : operations) {
    const Step key = step_of(operation);
    if (key.place == Place::other) continue;
    auto step = std::ranges::find_if(steps, [&](const Step& earlier) {
      return earlier.place == key.place && earlier.name == key.name && earlier.bytes == key.bytes;
    });
    if (step == steps.end()) step = steps.insert(step, key);
    ++step->runs;
    step->seconds += std::max(operation.end - operation.start, 0.0);
  }
  return steps;
}

}  // namespace pmpp
