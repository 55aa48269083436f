#include "grader/judge/benchmark.hpp"

#include <fmt/core.h>

#include "grader/analysis/measurement_cache.hpp"
#include "grader/support/clock.hpp"

namespace pmpp {
namespace {

constexpr std::size_t least_samples = 3;
constexpr std::size_t steady_samples = 7;
constexpr std::size_t most_samples = 25;
constexpr double steady_width = 0.02;
constexpr double sampling_seconds = 0.5;

bool wants_more(const std::vector<double>& samples, const Stopwatch& clock) {
  if (samples.size() < least_samples) return true;
  if (samples.size() >= most_samples || clock.seconds() > sampling_seconds) return false;
  return samples.size() < steady_samples || spread_of(samples).relative_width() > steady_width;
}

std::optional<double> time_reference(Session& reference, const PreparedCase& prepared) {
  const Attempt made = reference.attempt(
      prepared, {.window = prepared.instance.first_window(), .timed = true, .compare = false});
  if (made.ends_session() || made.activity.gpu_memory_ran_out > 0) return std::nullopt;
  return made.report.seconds;
}

// The two take turns, so that a clock that drifts favours neither.
bool sample(Trial& trial, Session*& reference, const PreparedCase& prepared, const Case& planned,
            Performance& performance) {
  if (reference != nullptr && !time_reference(*reference, prepared))
    reference = nullptr;  // its warm-up
  // Another case may have run since this one did, and its pool and pages be cold again.
  if (!trial.time_again(planned)) return false;

  std::vector<double> own;
  std::vector<double> theirs;
  std::vector<double> ratios;
  for (const Stopwatch clock; wants_more(own, clock);) {
    const std::optional<double> seconds = trial.time_again(planned);
    if (!seconds) break;
    own.push_back(*seconds);
    if (reference == nullptr) continue;
    if (const std::optional<double> reference_seconds = time_reference(*reference, prepared)) {
      theirs.push_back(*reference_seconds);
      ratios.push_back(*seconds / *reference_seconds);
    } else {
      reference = nullptr;
    }
  }
  if (own.empty() || !trial.outcome().is_clean()) return false;
  performance.gpu = spread_of(own);
  if (!theirs.empty()) {
    performance.reference = spread_of(theirs).median;
    performance.reference_ratio = spread_of(ratios).median;
  }
  return true;
}

worker::Transfers transfers_of(Session& session, const Task& task, const Instance& instance) {
  const std::string key = fmt::format("transfers {} {} {}", session.worker().gpu.name,
                                      task.problem->name, instance.planned().name);
  const std::vector<double> figures = measure_once(key, 2, [&] {
    const worker::Transfers measured = session.measure_transfers(instance);
    return std::vector{measured.in_seconds, measured.out_seconds};
  });
  return {figures[0], figures[1]};
}

}  // namespace

std::vector<const Case*> benchmark_cases(const CaseStore& store,
                                         const std::vector<CaseOutcome>& outcomes) {
  std::vector<const Case*> chosen;
  const Case* largest = nullptr;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].status != CaseOutcome::Status::passed) continue;
    const Case* planned = &store.cases()[i];
    if (largest == nullptr || planned->effort() >= largest->effort()) largest = planned;
    if (planned->tier != Tier::large) continue;
    const auto rung_below = std::ranges::find(
        chosen, planned->shape.variant, [](const Case* earlier) { return earlier->shape.variant; });
    if (rung_below == chosen.end()) {
      chosen.push_back(planned);
    } else {
      *rung_below = planned;
    }
  }
  if (chosen.empty() && largest != nullptr) chosen.push_back(largest);
  return chosen;
}

std::vector<Performance> run_benchmark(const Submission& submission, Trial& trial,
                                       Session* reference) {
  const Task& task = submission.exercise.task;
  std::vector<Performance> timings;
  for (const Case* planned : benchmark_cases(submission.cases, trial.outcome().cases)) {
    Performance performance{
        .case_name = planned->name, .work = planned->work, .solve_copies = task.host_pointers};
    if (!sample(trial, reference, submission.cases.get(*planned), *planned, performance)) break;
    Session* session = trial.session();
    if (session == nullptr) break;
    performance.gpu_name = session->worker().gpu.name;
    if (!task.host_pointers)
      performance.transfers = transfers_of(*session, task, submission.cases.get(*planned).instance);
    performance.ceilings = ceilings_of(session->worker());
    performance.host = cpu_baseline(submission.cases, *planned);
    timings.push_back(performance);
  }
  return timings;
}

}  // namespace pmpp
