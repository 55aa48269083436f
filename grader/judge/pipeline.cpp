#include "grader/judge/pipeline.hpp"

#include <fmt/core.h>

#include "grader/analysis/schedule.hpp"
#include "grader/judge/benchmark.hpp"
#include "grader/judge/estimate.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Kind = Operation::Kind;
using Place = Step::Place;

// Copies below this part of the data are taken for tables, which do not grow with it.
constexpr double least_growing_share = 1.0 / 16;

std::optional<Finding> find_cpu_stages(const std::vector<Operation>& operations) {
  std::vector<std::string> names;
  for (const Step& step : group_steps(operations)) {
    if (step.place == Place::cpu) names.push_back(step.title());
  }
  if (names.empty()) return std::nullopt;
  return Finding{.kind = "lesson",
                 .cause = "stage-on-cpu",
                 .message = fmt::format("Still on the CPU: {}.", join(names, ", ")),
                 .advice = "All stages must end up on the GPU. Let the times choose the order."};
}

std::uint64_t bytes_copied(const Operation& operation) {
  return operation.kind == Kind::copy_in || operation.kind == Kind::copy_out ? operation.amount : 0;
}

std::optional<Finding> judge_transfers(const Trial::Counted& call, const Instance& instance,
                                       double limit, Result& result) {
  std::uint64_t needed = 0;
  for (const ArgumentData& argument : instance.arguments()) {
    if (argument.is_array_input()) needed += argument.bytes();
    if (argument.is_compared()) needed += argument.bytes();
  }
  std::uint64_t copied = 0;
  for (const Operation& operation : call.operations) copied += bytes_copied(operation);
  // Such memory travels with no copy. A pinned buffer that is copied counts once.
  const bool is_implicit = call.host_visible_bytes > copied;
  const double moved = is_implicit ? call.host_visible_bytes : copied;
  const LessonMeasure& measure = result.lesson.emplace_back(LessonMeasure{
      "bytes transferred for each byte of input and output", moved / needed, {}, limit});
  if (measure.is_met()) return std::nullopt;

  Finding finding{
      .kind = "lesson",
      .cause = "transfers",
      .message =
          fmt::format("{}. The lesson asks for {}.", measure.value_text(), measure.bound_text()),
      .advice = is_implicit ? "That counts your managed or pinned memory, which the host can see. "
                              "Keep what lies between the stages in memory from cudaMalloc."
                            : "Results that only the next stage needs are travelling, or something "
                              "travels twice. This is the largest copy."};
  if (!is_implicit) finding.where = std::ranges::max(call.operations, {}, bytes_copied).where;
  return finding;
}

void scale_up(Step& step, const Trial::Counted& call, const Work& target, const GpuModel& model) {
  const Work& work = call.planned->work;
  const double growth = target.bytes / work.bytes;
  if (step.place == Place::cpu) {
    step.seconds *= growth;
  } else if (step.place == Place::gpu) {
    CountedCall launches{work, call.launches};
    std::erase_if(launches.launches,
                  [&](const LaunchRecord& launch) { return launch.name != step.name; });
    step.seconds = estimate_kernels(launches, launches, target, model);
  } else {
    if (step.runs * step.bytes >= least_growing_share * work.bytes) step.bytes *= growth;
    const double rate =
        step.place == Place::copy_in ? model.in_bytes_per_second : model.out_bytes_per_second;
    step.seconds = step.runs * (model.launch_seconds + step.bytes / rate);
  }
}

}  // namespace

void judge_pipeline(const Submission& submission, const Trial& simulated, Result& result) {
  const Trial::Counted& call = simulated.outcome().counted.front();
  const Instance& instance = submission.cases.get(*call.planned).instance;
  for (std::optional<Finding> miss :
       {find_cpu_stages(call.operations),
        judge_transfers(call, instance, *submission.exercise.transfer_limit, result)}) {
    if (!miss) continue;
    submission.source.locate(*miss, simulated.module().build.built_in);
    if (miss->where.file.empty()) miss->where.file = result.file;
    miss->case_name = call.planned->name;
    result.findings.push_back(*miss);
  }
  if (call.operations.size() >= most_operations) {
    result.obstacle =
        Error(fmt::format("pmpp follows only the first {} copies, launches and waits.",
                          format_count(most_operations)),
              "Your results were right. Move the data in fewer, larger pieces.");
  }
}

std::optional<Stages> measure_stages(const Submission& submission, Trial& on_gpu) {
  const std::vector<const Case*> largest =
      benchmark_cases(submission.cases, on_gpu.outcome().cases);
  // Another case may have run since, so that the first call finds the memory pool cold.
  if (largest.empty() || !on_gpu.time_again(*largest[0])) return std::nullopt;
  const std::optional<Schedule> call = on_gpu.trace(*largest[0]);
  if (!call) return std::nullopt;
  Stages stages{.case_name = call->case_name, .steps = group_steps(call->operations)};
  const double named = busy_time(*call, {Kind::stage, Kind::kernel, Kind::copy_in, Kind::copy_out});
  stages.steps.push_back(
      {.place = Place::other, .runs = 1, .seconds = std::max(call->length - named, 0.0)});
  return stages;
}

std::optional<Stages> estimate_stages(const Submission& submission, const Trial& simulated,
                                      const GpuModel& model) {
  const Trial::Counted& call = simulated.outcome().counted.front();
  const Case& target = submission.cases.cases().back();
  Stages stages{target.name, model.gpu.name, group_steps(call.operations)};
  if (stages.steps.empty()) return std::nullopt;
  for (Step& step : stages.steps) scale_up(step, call, target.work, model);
  return stages;
}

}  // namespace pmpp
