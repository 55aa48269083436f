#include "grader/judge/trial.hpp"

#include <fmt/core.h>

#include "grader/judge/library_work.hpp"
#include "grader/judge/pictures.hpp"
#include "grader/judge/ranks.hpp"
#include "grader/judge/signature.hpp"
#include "grader/sandbox/sandbox.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Status = CaseOutcome::Status;

// A case is left out if it would cost more than this. Eight times the large limit is a display's
// watchdog.
constexpr double medium_seconds = 1;
constexpr double large_seconds = 0.25;
constexpr double affordable_instructions = 30e6;
constexpr double affordable_printing = 8 << 20;
// The simulator calls it an endless loop at ten times what was foreseen, but never sooner than
// this.
constexpr double least_instruction_limit = 20e6;

bool same_values(const Mismatch& one, const Mismatch& other) {
  const auto same = [](double a, double b) {
    return (std::isnan(a) && std::isnan(b)) || a == b || std::abs(a - b) <= 1e-4 * std::abs(a);
  };
  const bool may_differ = one.sampled || !one.broken_property.empty();
  return may_differ || std::ranges::equal(one.actual, other.actual, same);
}

}  // namespace

// The worker keeps an untouched copy of the inputs, and the reference solution has a worker too.
double gpu_bytes_for(const Case& planned) {
  return 4 * planned.work.bytes + (512 << 20);
}

bool fits_with_room_to_spare(const Case& planned, std::uint64_t free_gpu_bytes) {
  return 2 * gpu_bytes_for(planned) < free_gpu_bytes && fits_host_memory(planned);
}

Trial::Trial(const Submission& submission, DeviceKind device, ExerciseModule module,
             StartedWorker worker)
    : submission_(submission),
      device_(device),
      module_(std::move(module)),
      first_worker_(std::move(worker)),
      free_gpu_bytes_(first_worker_->gpu.free_bytes),
      gpus_(first_worker_->gpu.count),
      random_(hash_number("windows", submission.seed)),
      common_costs_{Growth(simulated() ? 1e5 : 2e-3)} {
  for (const Case& planned : submission.cases.cases()) outcome_.cases.push_back({planned});
  if (!submission.exercise.task.split.empty()) first_worker_.reset();  // mpirun starts its own
  if (!simulated()) return;
  const Sandbox* sandbox = submission.toolkit.sandbox;
  scratch_.emplace(sandbox != nullptr ? sandbox->scratch() : fs::temp_directory_path());
  simulation_ = {.modules = {module_.ptx},
                 .student_folders = {module_.build.built_in},
                 .instruction_limit = static_cast<std::uint64_t>(least_instruction_limit),
                 .tolerated_races = submission.exercise.tolerated_races,
                 .report_file = scratch_->path() / "report"};
}

Session* Trial::session() {
  if (session_) return &*session_;
  const Task& task = submission_.exercise.task;
  const auto start = [&, &toolkit = submission_.toolkit] {
    if (ranks_ > 0) return start_ranks(toolkit, ranks_, simulated());
    return simulated() ? start_simulator_worker(toolkit) : start_gpu_worker(toolkit);
  };
  try {
    session_.emplace(first_worker_ ? *std::exchange(first_worker_, {}) : start(), task,
                     submission_.time_limit_seconds, random_.bits());
    if (!simulated() && submission_.shared_gpu != nullptr)
      session_->share_gpu(*submission_.shared_gpu);
    const worker::Loaded loaded = session_->load(module_.library(), simulation_);
    const std::string& missing = loaded.undefined_symbol;
    if (simulated() && (missing.starts_with("cuda") || missing.starts_with("__cuda") ||
                        (missing.starts_with("nccl") && ranks_ > 0))) {
      throw Error(fmt::format("The simulator does not provide {}.", missing),
                  "Only a GPU can judge this file.");
    }
    std::optional<Finding> trouble = check_loaded(task, submission_.source, loaded);
    if (!trouble) return &*session_;
    if (std::optional<Finding> library = find_library_call(submission_.exercise, missing)) {
      library->where = trouble->where;
      trouble = library;
    }
    outcome_.unloadable = trouble->kind != "lesson";
    outcome_.findings.push_back(*trouble);
  } catch (const worker::Stopped& stopped) {
    Finding finding = describe_stop(stopped, {}, task);
    finding.message +=
        " That was before solve was called, while global variables were being set up.";
    add_finding(finding, nullptr);
  } catch (const Error& error) {
    outcome_.obstacle = error;
  }
  session_.reset();
  return nullptr;
}

void Trial::look_at_free_memory() {
  if (!session_ || ranks_ > 0) return;
  if (renew(session_->worker(), false)) {
    free_gpu_bytes_ = session_->worker().gpu.free_bytes;
  } else {
    session_.reset();
  }
}

std::optional<StartedWorker> Trial::release_worker() {
  std::optional<StartedWorker> worker;
  if (session_ && ranks_ == 0) worker = std::move(session_->worker());
  session_.reset();
  if (!worker || !renew(*worker, true)) return std::nullopt;
  return worker;
}

// A second, larger case shows the estimate how the counts grow.
bool Trial::is_counted(const Case& planned) const {
  const std::string& variant = submission_.exercise.task.description.counted.variant;
  const Case* largest = nullptr;
  for (const Case& other : submission_.cases.cases()) {
    if (other.tier == Tier::medium && other.shape.variant == variant) largest = &other;
  }
  return simulated() &&
         (planned.tier == Tier::counted || (&planned == largest && !outcome_.counted.empty()));
}

Trial::Costs& Trial::costs_of(const Case& planned) {
  if (planned.tier != Tier::large) return common_costs_;
  return large_costs_.try_emplace(planned.shape.variant, common_costs_).first->second;
}

std::string Trial::reason_to_skip(const Case& planned) {
  if (planned.tier <= Tier::small) return {};
  const bool large = planned.tier == Tier::large;
  if (large && simulated()) return "too large to simulate";
  if (large && gpu_bytes_for(planned) > free_gpu_bytes_) return "too little free GPU memory";
  if (!fits_host_memory(planned)) return "too little free memory";
  const Costs& costs = costs_of(planned);
  if (costs.printing.foresee(planned.effort()) > affordable_printing)
    return "your code would print too much";
  const double affordable = simulated() ? affordable_instructions
                            : large     ? large_seconds
                                        : medium_seconds;
  return costs.work.foresee(planned.effort()) > affordable ? "your code would take too long" : "";
}

CallPlan Trial::plan_call(const Case& planned, int repeat) {
  const Instance& instance = submission_.cases.get(planned).instance;
  CallPlan plan{.window = planned.tier == Tier::large ? instance.draw_window(random_)
                                                      : instance.first_window(),
                .poison = poisons[repeat % 2],
                .simulation = simulation_};
  if (plan.simulation) {
    plan.simulation->seed = random_.bits();
    plan.simulation->examine = repeat == 0 && planned.tier <= Tier::counted;
    plan.simulation->count = repeat == 0 && is_counted(planned);
    plan.traced = repeat == 0 && planned.tier == Tier::counted &&
                  (!submission_.exercise.overlap.empty() || submission_.exercise.transfer_limit);
    plan.simulation->examine_debug = repeat == 0 && planned.tier <= Tier::small;
    plan.simulation->instruction_limit =
        std::clamp(10 * costs_of(planned).work.foresee(planned.effort()), least_instruction_limit,
                   10 * affordable_instructions);
    plan.may_be_slow =
        planned.tier > Tier::small &&
        4 * costs_of(planned).work.at_worst(planned.effort()) > plan.simulation->instruction_limit;
  }
  return plan;
}

std::optional<Attempt> Trial::attempt(const Case& planned, const CallPlan& plan) {
  const int ranks = count_ranks(submission_.exercise, planned, gpus_);
  if (std::exchange(ranks_, ranks) != ranks) session_.reset();
  if (session() == nullptr) return std::nullopt;
  Attempt made = session_->attempt(submission_.cases.get(planned), plan);
  const bool pictured = &planned == find_picture_case(submission_.cases) && !plan.skip_launches;
  if (pictured && !made.ends_session()) picture_results_ = session_->results();
  if (made.ends_session()) session_.reset();
  return made;
}

void Trial::add_finding(Finding finding, const Case* planned) {
  submission_.source.locate(finding, module_.build.built_in);
  if (finding.where.file.empty()) finding.where.file = display_path(submission_.source.path());
  if (planned != nullptr) finding.case_name = planned->name;
  const auto same_bug = [&](const Finding& earlier) {
    return earlier.kind == finding.kind && earlier.severity == finding.severity &&
           earlier.where.line == finding.where.line &&
           (finding.where.line > 0 || earlier.cause == finding.cause);
  };
  if (std::ranges::none_of(outcome_.findings, same_bug))
    outcome_.findings.push_back(std::move(finding));
}

bool Trial::judge(const Case& planned, const Attempt& made) {
  Assessment assessment =
      assess(made, submission_.cases.get(planned).instance, submission_.exercise.task);
  // Only a call that ran to its end has outputs by which it can still be judged.
  const bool is_whole = !made.ends_session() && !made.simulation.unsupported;
  if (is_whole && waive(assessment.findings, submission_.waivers))
    assessment.wrong_output = made.mismatch.has_value();
  CaseOutcome& outcome = outcome_.cases[&planned - submission_.cases.cases().data()];
  outcome.ranks = ranks_;
  const bool failed = assessment.wrong_output || has_error(assessment.findings);
  const bool first_failure = failed && !wrong_output_ && !has_error(outcome_.findings);
  if (first_failure || (!wrong_output_ && outcome_.printed.bytes == 0)) {
    outcome_.printed = {planned.name, made.output.beginning, made.output.bytes};
  }

  for (const Finding& finding : assessment.findings) add_finding(finding, &planned);
  outcome_.obstacle = assessment.obstacle;
  if (failed) {
    outcome.status = Status::failed;
  } else if (assessment.is_clean()) {
    outcome.status = Status::passed;
  } else if (!assessment.too_large.empty()) {
    outcome.reason = outcome.status == Status::passed ? "" : assessment.too_large;
    session_.reset();
  }
  if (assessment.wrong_output) keep_wrong_call(planned, made);
  return assessment.is_clean();
}

void Trial::keep_wrong_call(const Case& planned, const Attempt& wrong) {
  const bool first = !wrong_output_;
  if (first) wrong_output_.emplace();
  wrong_output_->calls.push_back({&submission_.cases.get(planned).instance, wrong});
  if (has_error(outcome_.findings)) return;  // they say more than further runs could
  if (first) investigate(planned, wrong);
  if (wrong.mismatch->sampled) return;

  // Other garbage shows what was never written, and what was built on it.
  CallPlan plan = wrong.plan;
  plan.poison = poisons[plan.poison == poisons[0] ? 1 : 0];
  if (plan.simulation) plan.simulation->examine = plan.simulation->count = false;
  wrong_output_->calls.back().again = attempt(planned, plan);
}

void Trial::investigate(const Case& planned, const Attempt& wrong) {
  const bool was_first_call = session_ && session_->calls_made() == 1;

  CallPlan plan = wrong.plan;
  if (plan.simulation && !plan.simulation->examine) {
    plan.simulation->examine = true;
    if (const auto examined = attempt(planned, plan)) {
      for (const Finding& finding : examined->simulation.findings) add_finding(finding, &planned);
    }
  }
  if (plan.simulation) {
    plan.simulation->examine = false;
    plan.simulation->seed = random_.bits();
  }
  const std::optional<Attempt> again = attempt(planned, plan);
  if (!again || again->ends_session()) return;
  wrong_output_->varies = !again->mismatch || !same_values(*wrong.mismatch, *again->mismatch);
  if (!again->mismatch || was_first_call) return;

  session_.reset();
  const std::optional<Attempt> fresh = attempt(planned, plan);
  wrong_output_->right_when_fresh = fresh && !fresh->ends_session() && !fresh->mismatch;
}

void Trial::run_case(const Case& planned) {
  // The simulator finds reads of poison by itself, so only its cheap cases are run twice.
  const int repeats = simulated() && planned.tier > Tier::small ? 1 : 2;
  double cost = INFINITY;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const std::optional<Attempt> made = attempt(planned, plan_call(planned, repeat));
    if (!made) return;
    const bool clean = judge(planned, *made);
    // A call that was cut short for its length has only a part of its counts.
    const bool has_run = outcome_.cases[next_case_].status != Status::not_run;
    if (is_counted(planned) && has_run && !made->ends_session()) {
      outcome_.counted.push_back({&planned, made->simulation.launches, made->operations,
                                  made->activity.host_visible_bytes});
    }
    if (!clean) return;
    cost = std::min(cost, simulated() ? made->simulation.instructions : made->report.seconds);
    most_host_visible_bytes_ =
        std::max(most_host_visible_bytes_, made->activity.host_visible_bytes);
    costs_of(planned).printing.record(planned.effort(), made->output.bytes);
    if (largest_passed_ == nullptr || planned.work.bytes >= largest_passed_->work.bytes) {
      largest_passed_ = &planned;
      largest_activity_ = made->activity;
    }
  }
  costs_of(planned).work.record(planned.effort(), cost);
}

void Trial::run_through(Tier last) {
  const std::vector<Case>& cases = submission_.cases.cases();
  for (; next_case_ < cases.size() && cases[next_case_].tier <= last; ++next_case_) {
    const Case& planned = cases[next_case_];
    // After a wrong output the other small cases still run: which of them pass says a lot.
    if (!outcome_.is_clean() || (wrong_output_ && planned.tier > Tier::small)) break;
    outcome_.cases[next_case_].reason = reason_to_skip(planned);
    if (outcome_.cases[next_case_].reason.empty()) run_case(planned);
    look_beyond_one_warp();
  }
  report_wrong_output();
}

// In a case that fits one warp, a missing barrier looks like trust in lockstep. If a larger case
// shows the same line racing between warps, that is the better explanation.
void Trial::look_beyond_one_warp() {
  const auto narrow = std::ranges::find(outcome_.findings, "lockstep", &Finding::cause);
  if (narrow == outcome_.findings.end() || narrow->severity != Severity::error) return;
  const auto is_wider = [&](const Finding& other) {
    const auto is_here = [&](const RelatedLine& line) {
      return line.where.line == narrow->where.line;
    };
    return other.kind == "race" && other.severity == Severity::error && other.cause != "lockstep" &&
           (other.where.line == narrow->where.line || std::ranges::any_of(other.related, is_here));
  };
  const std::vector<Case>& cases = submission_.cases.cases();
  for (std::size_t i = next_case_ + 1; i < cases.size() && cases[i].tier <= Tier::counted; ++i) {
    if (!session_) return;
    std::optional<Attempt> made = attempt(cases[i], plan_call(cases[i], 0));
    if (!made) return;
    const auto wider = std::ranges::find_if(made->simulation.findings, is_wider);
    if (wider == made->simulation.findings.end()) continue;
    submission_.source.locate(*wider, module_.build.built_in);
    wider->case_name = cases[i].name;
    *narrow = std::move(*wider);
    outcome_.cases[i].status = Status::failed;
    return;
  }
}

void Trial::report_wrong_output() {
  if (!wrong_output_) return;
  add_finding(describe_wrong_output(*wrong_output_, outcome_.cases, submission_.exercise.task),
              &wrong_output_->calls.front().instance->planned());
  wrong_output_.reset();
}

std::vector<std::string> Trial::draw_pictures(const fs::path& folder) {
  const Case* planned = find_picture_case(submission_.cases);
  if (planned == nullptr) return {};
  const bool wrong = std::ranges::count(outcome_.findings, "wrong-output", &Finding::kind) > 0;
  if (picture_results_.empty() && wrong && reason_to_skip(*planned).empty()) {
    attempt(*planned, plan_call(*planned, 0));
  }
  if (picture_results_.empty()) return {};
  return save_pictures(submission_.cases.get(*planned), picture_results_, folder);
}

std::optional<double> Trial::time_again(const Case& planned, bool compare) {
  CallPlan plan = plan_call(planned, static_cast<int>(random_.integer(0, 1)));
  plan.window = submission_.cases.get(planned).instance.draw_window(random_);
  plan.timed = true;
  plan.compare = compare;
  const std::optional<Attempt> made = attempt(planned, plan);
  const bool clean = made && judge(planned, *made);
  report_wrong_output();
  return clean ? std::optional(made->report.seconds) : std::nullopt;
}

std::optional<Schedule> Trial::trace(const Case& planned) {
  CallPlan plan = plan_call(planned, 0);
  plan.timed = plan.traced = true;
  std::optional<Attempt> made = attempt(planned, plan);
  const bool clean = made && judge(planned, *made);
  report_wrong_output();
  if (!clean) return std::nullopt;
  Schedule schedule{planned.name, true, 0, std::move(made->operations)};
  std::erase_if(schedule.operations, [](const Operation& step) { return step.rank != 0; });
  for (const Operation& step : schedule.operations)
    schedule.length = std::max(schedule.length, step.end);
  return schedule;
}

}  // namespace pmpp
