#include "grader/judge/larger_gpu.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/judge/lesson.hpp"
#include "grader/simulator/abi/device.hpp"

namespace pmpp {
namespace {

namespace gpu = simulator::device;

constexpr int more_multiprocessors = 7;

bool depends_on_gpu_size(const LessonCheck& check) {
  return std::ranges::any_of(check.ways, [](const LessonBound& bound) {
    return std::ranges::count(bound.per_count, "multiprocessors") > 0;
  });
}

}  // namespace

void check_lesson_on_larger_gpu(const Submission& submission, const Trial& simulated,
                                Result& result) {
  const Exercise& exercise = submission.exercise;
  if (has_error(result.findings) ||
      std::ranges::none_of(exercise.lesson_checks, depends_on_gpu_size)) {
    return;
  }
  // A new process, since right code may ask the device once and keep the answer.
  Toolkit toolkit = submission.toolkit;
  toolkit.environment.push_back(
      fmt::format("{}={}", gpu::multiprocessors_variable, more_multiprocessors));
  Trial trial({toolkit, exercise, submission.source, submission.cases, submission.seed,
               submission.time_limit_seconds, submission.waivers},
              DeviceKind::simulator, simulated.module(), start_simulator_worker(toolkit));
  trial.run_through(Tier::counted);

  const Trial::Outcome& outcome = trial.outcome();
  std::vector<Finding> findings = outcome.findings;
  result.obstacle = outcome.obstacle;
  if (outcome.is_clean() && outcome.counted.empty()) {
    result.obstacle = Error("This file is too slow to simulate on a second, larger GPU.",
                            "Give each thread less to do.");
  } else if (outcome.is_clean()) {
    const Trial::Counted& call = outcome.counted.front();
    findings = judge_lesson(exercise, submission.cases.get(*call.planned).instance, call.launches)
                   .findings;
    for (Finding& finding : findings) {
      submission.source.locate(finding, simulated.module().build.built_in);
      finding.case_name = call.planned->name;
      finding.advice = fmt::format(
          "It was met with {} SMs, so your launch suits one size of GPU. Which of its "
          "numbers should come from the device?",
          gpu::multiprocessors);
    }
  }
  for (Finding& finding : findings) {
    if (finding.severity != Severity::error) continue;
    if (finding.where.file.empty()) finding.where.file = result.file;
    finding.message = fmt::format("On a second simulated GPU, with {} SMs: {}",
                                  more_multiprocessors, finding.message);
    result.findings.push_back(std::move(finding));
  }
}

}  // namespace pmpp
