#include "grader/judge/benchmark.hpp"

#include <fmt/core.h>

#include "grader/analysis/measurement_cache.hpp"
#include "grader/judge/gpu_turn.hpp"
#include "grader/judge/size_ladder.hpp"
#include "grader/support/clock.hpp"

namespace pmpp {
namespace {

constexpr std::size_t least_samples = 3;
constexpr std::size_t steady_samples = 7;
constexpr std::size_t most_samples = 25;
constexpr double steady_error = 0.01;
constexpr double sampling_seconds = 0.5;
constexpr double brief_seconds = 5e-3;

bool wants_more(const std::vector<double>& samples, const Stopwatch& clock) {
  if (samples.size() < least_samples) return true;
  if (samples.size() >= most_samples || clock.seconds() > sampling_seconds) return false;
  // About the standard error of a median.
  const double error = spread_of(samples).relative_width() / std::sqrt(samples.size());
  return samples.size() < steady_samples || error > steady_error;
}

// They take turns, so that a clock that drifts favours nobody.
bool sample(const Submission& submission, Trial& trial, Rival& reference, Rival& peer,
            const Case& planned, Performance& performance) {
  const PreparedCase& prepared = submission.cases.get(planned);
  reference.warm_up(prepared);
  peer.warm_up(prepared);
  // Another case may have run since this one did, so that the pool is cold again.
  const std::optional<double> first = trial.time_again(planned);
  if (!first) return false;
  // Host code is slow after another process's turn, and a library has much more of it.
  const bool all_rehearse = submission.exercise.peer && *first < brief_seconds;

  std::vector<double> samples;
  for (const Stopwatch clock; wants_more(samples, clock);) {
    if (all_rehearse && !trial.time_again(planned, false)) break;
    const std::optional<double> seconds = trial.time_again(planned);
    if (!seconds) break;
    samples.push_back(*seconds);
    for (Rival* rival : {&reference, &peer}) {
      if (all_rehearse) rival->rehearse(prepared);
      rival->take_turn(prepared, *seconds, *trial.session());
    }
    // A score deserves a median all the same.
    if (submission.shared_gpu == nullptr && samples.size() == 1 &&
        is_slow_repeat(*first, *seconds) && reference.has_repeated_itself() &&
        peer.has_repeated_itself()) {
      samples.push_back(*first);
      break;
    }
  }
  if (samples.empty() || !trial.outcome().is_clean()) return false;
  performance.gpu = spread_of(samples);
  performance.reference = reference.comparison();
  performance.peer = peer.comparison();
  performance.peer_missing = peer.trouble();
  return true;
}

void add_ceiling(const std::optional<Peer>& named, Performance& timed) {
  if (!named || named->ceiling.empty()) return;
  const Peer& peer = *named;
  const double seconds = peer.ceiling == "cpu" ? timed.host.all_cores
                         : peer.ceiling == "bandwidth"
                             ? timed.work.bytes / timed.ceilings.bytes_per_second
                             : timed.work.flops / timed.ceilings.flops_per_second;
  timed.peer = {peer.name, seconds, timed.gpu.median / seconds};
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
  std::vector<const Case*> passed;
  const Case* largest = nullptr;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].status != CaseOutcome::Status::passed) continue;
    const Case* planned = passed.emplace_back(&store.cases()[i]);
    if (largest == nullptr || planned->effort() >= largest->effort()) largest = planned;
  }
  std::vector<const Case*> chosen = top_rungs(passed);
  if (chosen.empty() && largest != nullptr) chosen.push_back(largest);
  return chosen;
}

std::vector<Performance> run_benchmark(const Submission& submission, Trial& trial, Rival& reference,
                                       Rival& peer) {
  const Task& task = submission.exercise.task;
  std::vector<Performance> timings;
  for (const Case* planned : benchmark_cases(submission.cases, trial.outcome().cases)) {
    Performance performance{
        .case_name = planned->name, .work = planned->work, .solve_copies = task.host_pointers};
    std::optional<GpuTurn> turn(std::in_place, submission.toolkit, true);
    if (!sample(submission, trial, reference, peer, *planned, performance)) break;
    Session* session = trial.session();
    if (session == nullptr) break;
    performance.gpu_name = session->worker().gpu.name;
    if (!task.host_pointers)
      performance.transfers = transfers_of(*session, task, submission.cases.get(*planned).instance);
    performance.ceilings = ceilings_of(session->worker());
    turn.reset();
    performance.host = cpu_baseline(submission.cases, *planned);
    add_ceiling(submission.exercise.peer, performance);
    timings.push_back(performance);
  }
  return timings;
}

std::vector<Performance> time_smaller_sizes(const Submission& submission, Trial& trial, Rival& peer,
                                            const Performance& timed) {
  const Task& task = submission.exercise.task;
  std::vector<Performance> timings;
  for (const Case* planned : sizes_below(submission.cases, timed.case_name)) {
    const CaseOutcome& outcome = trial.outcome().cases[planned - submission.cases.cases().data()];
    if (outcome.status != CaseOutcome::Status::passed) continue;
    Performance performance{.case_name = planned->name,
                            .work = planned->work,
                            .host = cpu_baseline(submission.cases, *planned),
                            .gpu_name = timed.gpu_name,
                            .solve_copies = timed.solve_copies,
                            .ceilings = timed.ceilings};
    Rival nobody;
    const GpuTurn turn(submission.toolkit, true);
    if (!sample(submission, trial, nobody, peer, *planned, performance)) break;
    add_ceiling(submission.exercise.peer, performance);
    if (Session* session = trial.session(); session != nullptr && !task.host_pointers)
      performance.transfers = transfers_of(*session, task, submission.cases.get(*planned).instance);
    timings.push_back(performance);
  }
  return timings;
}

}  // namespace pmpp
