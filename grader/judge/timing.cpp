#include "grader/judge/timing.hpp"

#include "grader/analysis/conditions.hpp"
#include "grader/judge/benchmark.hpp"
#include "grader/judge/estimate.hpp"
#include "grader/judge/size_ladder.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// The solution is the better witness, since the student's file keeps changing.
std::string slowdown_of(const Course& course, const Submission& submission,
                        const Performance& timed) {
  const std::string code = timed.reference ? read_file(course.solution_file(submission.exercise))
                                           : submission.source.text();
  return notice_slowdown(join({submission.toolkit.identity, timed.gpu_name, submission.exercise.id,
                               timed.case_name, code},
                              "\n"),
                         timed.reference ? timed.reference->seconds : timed.gpu.median);
}

}  // namespace

Rivals::Rivals(const Course& course, const Submission& submission)
    : course_(course),
      submission_(submission),
      reference_busy_(start(reference_, Rival::reference)) {}

std::future<void> Rivals::start(Rival& rival, Rival (*make)(const Course&, const Submission&)) {
  return std::async(std::launch::async, [this, &rival, make] {
    rival = make(course_, submission_);
    rival.load_inputs(submission_.cases, [this](int milliseconds) {
      std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
      return is_dismissed_.load();
    });
  });
}

void Rivals::start_peer() {
  if (!peer_busy_.valid()) peer_busy_ = start(peer_, Rival::peer);
}

// A process takes a tenth of a second to let go of a GPU.
void Rivals::dismiss() {
  is_dismissed_ = true;
  const auto leave = [](Rival* rival, std::future<void> before) {
    if (before.valid()) before.wait();
    *rival = {};
  };
  reference_busy_ = std::async(std::launch::async, leave, &reference_, std::move(reference_busy_));
  peer_busy_ = std::async(std::launch::async, leave, &peer_, std::move(peer_busy_));
}

void Rivals::time_beside(Trial& trial, bool each_size, Result& result) {
  start_peer();
  reference_busy_.get();
  peer_busy_.get();
  try {
    result.performance = run_benchmark(submission_, trial, reference_, peer_);
    if (result.performance.empty()) result.not_timed = "There is not enough free GPU memory.";
    if (submission_.exercise.timeline && !result.performance.empty() &&
        trial.outcome().is_clean()) {
      result.timeline = trial.trace(*benchmark_cases(submission_.cases, trial.outcome().cases)[0]);
    }
    for (Performance& timed : result.performance)
      timed.slowdown = slowdown_of(course_, submission_, timed);
    if (each_size && !result.performance.empty())
      result.smaller_sizes =
          time_smaller_sizes(submission_, trial, peer_, result.performance.front());
  } catch (const Error& error) {
    result.not_timed = error.what();
  } catch (const worker::Stopped&) {
    result.not_timed = "The worker stopped while the copies were being timed.";
  }
}

void estimate_times(const Submission& submission, const Trial& trial, const CheckOptions& options,
                    Result& result) {
  if (!submission.exercise.overlap.empty() || !submission.exercise.task.split.empty()) {
    result.not_timed = "Estimates leave out overlap and messages, so this needs a GPU.";
    return;
  }
  try {
    const GpuModel& model = find_gpu_model(options.model);
    const auto performance = estimate_performance(submission, trial, model);
    if (performance) result.performance = {*performance};
    if (!performance) result.not_timed = "There are no counts to estimate from.";
    if (!performance || !options.each_size) return;
    for (const Case* size : sizes_below(submission.cases, performance->case_name))
      result.smaller_sizes.push_back(*estimate_performance(submission, trial, model, size));
  } catch (const Error& error) {
    result.not_timed = error.what();
  }
}

}  // namespace pmpp
