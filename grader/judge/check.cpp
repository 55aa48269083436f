#include "grader/judge/check.hpp"

#include <fmt/core.h>

#include <future>

#include "grader/analysis/conditions.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/course/stubs.hpp"
#include "grader/judge/benchmark.hpp"
#include "grader/judge/contestants.hpp"
#include "grader/judge/estimate.hpp"
#include "grader/judge/gpu_turn.hpp"
#include "grader/judge/larger_gpu.hpp"
#include "grader/judge/library_work.hpp"
#include "grader/judge/miscompilation.hpp"
#include "grader/judge/overlap.hpp"
#include "grader/judge/pipeline.hpp"
#include "grader/judge/ranks.hpp"
#include "grader/judge/signature.hpp"
#include "grader/judge/size_ladder.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/diagnostics.hpp"

namespace pmpp {
namespace {

void reject_build(const Submission& submission, const Build& build, Result& result) {
  result.findings = explain_build_failure(module_request(submission, submission.source), build);
  if (result.findings.empty()) {
    result.findings = {unusable_solve(submission.exercise.task, submission.source, build.log)};
  }
  result.verdict = Verdict::compile_error;
}

// A GPU would show such a failure too. If it does not, the simulator may just differ from it: in
// speed, in last bits, or in what it says of the device.
bool needs_gpu_to_confirm(const Finding& finding) {
  return finding.kind == "wrong-output" || finding.kind == "launch" || finding.kind == "crash" ||
         (finding.kind == "timeout" && finding.cause != "deadlock");
}

// Beside a GPU's verdict, the simulator adds what only it can see. Its findings have lines, so they
// replace the GPU's of the same kind.
void add_examination(const Contestant& simulator, bool has_more_ranks, Result& result) {
  if (!simulator.trial) {
    result.not_examined = simulator.obstacle.value_or(
        Error("It does not compile for compute_80, which the simulator runs.",
              "Do without newer instructions."));
    return;
  }
  std::vector<Finding> findings = simulator.trial->outcome().findings;
  result.not_examined = simulator.trial->outcome().obstacle;
  const auto is_error = [](const Finding& finding) { return finding.severity == Severity::error; };
  const auto is_proof = [&](const Finding& finding) {
    return is_error(finding) && (has_more_ranks || !needs_gpu_to_confirm(finding));
  };
  if (has_error(findings) && !has_error(result.findings) &&
      std::ranges::none_of(findings, is_proof)) {
    result.not_examined = Error("On the simulator, unlike on your GPU: " +
                                    std::ranges::find_if(findings, is_error)->message,
                                "`--device sim` shows more.");
    std::erase_if(findings, is_error);
  }
  std::erase_if(result.findings, [&](const Finding& on_gpu) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      return is_error(finding) && finding.kind == on_gpu.kind;
    });
  });
  result.findings.insert(result.findings.begin(), findings.begin(), findings.end());
}

void take_outcome(const Trial& judge, Result& result) {
  const Trial::Outcome& outcome = judge.outcome();
  result.findings = outcome.findings;
  result.obstacle = outcome.obstacle;
  result.cases = outcome.cases;
  result.printed = outcome.printed;
}

void take_counts(const Submission& submission, const Trial& simulated, Result& result) {
  if (simulated.outcome().counted.empty()) return;
  const Trial::Counted& counted = simulated.outcome().counted.front();
  result.counted_case = counted.planned->name;
  result.kernels = counted.launches;
  const fs::path& built_in = simulated.module().build.built_in;
  for (LaunchRecord& launch : result.kernels) {
    for (LineCounts& line : launch.lines) submission.source.locate(line.where, built_in);
    for (AccessSample& sample : launch.samples) submission.source.locate(sample.where, built_in);
  }
}

// For code that is right in every other way.
void check_lesson(const Submission& submission, const Trial* simulated, Result& result) {
  const Exercise& exercise = submission.exercise;
  if (result.counted_case.empty() || result.not_examined) {
    if (!teaches_technique(exercise)) return;
    const Error why = result.not_examined.value_or(
        Error("This file is too slow to simulate.", "Give each thread less to do."));
    result.obstacle =
        Error(fmt::format("The lesson is checked on the simulator's counts, and there are none. {}",
                          why.what()),
              "Your results were right. " + why.remedy());
    return;
  }
  const auto fail = [&](Finding finding, const Case& planned) {
    if (finding.where.file.empty()) finding.where.file = result.file;
    finding.case_name = planned.name;
    result.findings.push_back(std::move(finding));
  };
  for (const Trial::Counted& call : simulated->outcome().counted) {
    const auto finding =
        find_library_work(exercise, submission.cases.get(*call.planned).instance, call.launches);
    if (finding) return fail(*finding, *call.planned);
  }
  const Case& planned = *simulated->outcome().counted.front().planned;
  const LessonOutcome lesson =
      judge_lesson(exercise, submission.cases.get(planned).instance, result.kernels);
  result.lesson = lesson.measures;

  for (const Finding& finding : lesson.findings) fail(finding, planned);
  check_lesson_on_larger_gpu(submission, *simulated, result);
  if (exercise.overlap.empty()) return;
  auto miss =
      judge_overlap(exercise.overlap, simulated->outcome().counted.front().operations, result);
  if (!miss) return;
  submission.source.locate(*miss, simulated->module().build.built_in);
  fail(*miss, planned);
}

// A pipeline that misses its lesson is analysed too, since the times say what to do next.
void follow_pipeline(const Submission& submission, Trial& trial, const Trial* simulated,
                     const CheckOptions& options, Result& result) {
  const auto is_fault = [](const Finding& finding) {
    return finding.severity == Severity::error && finding.kind != "lesson";
  };
  if (!submission.exercise.transfer_limit || result.counted_case.empty() || result.obstacle ||
      result.not_examined || std::ranges::any_of(result.findings, is_fault)) {
    return;
  }
  judge_pipeline(submission, *simulated, result);
  if (!options.timed) return;
  result.stages = &trial == simulated
                      ? estimate_stages(submission, trial, find_gpu_model(options.model))
                      : measure_stages(submission, trial);
}

void estimate(const Submission& submission, const Trial& trial, const CheckOptions& options,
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

// A proven failure outranks whatever could not be checked.
Verdict verdict_of(const Result& result) {
  if (has_error(result.findings)) return Verdict::fail;
  return result.obstacle ? Verdict::ungraded : Verdict::pass;
}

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

void time_on_gpu(const Course& course, const Submission& submission, Trial& trial, Rival reference,
                 bool each_size, Result& result) {
  Rival peer = Rival::peer(course, submission);
  try {
    result.performance = run_benchmark(submission, trial, reference, peer);
    if (result.performance.empty()) result.not_timed = "There is not enough free GPU memory.";
    if (submission.exercise.timeline && !result.performance.empty() && trial.outcome().is_clean()) {
      result.timeline = trial.trace(*benchmark_cases(submission.cases, trial.outcome().cases)[0]);
    }
    for (Performance& timed : result.performance)
      timed.slowdown = slowdown_of(course, submission, timed);
    if (each_size && !result.performance.empty())
      result.smaller_sizes = time_smaller_sizes(submission, trial, result.performance.front());
  } catch (const Error& error) {
    result.not_timed = error.what();
  } catch (const worker::Stopped&) {
    result.not_timed = "The worker stopped while the copies were being timed.";
  }
  if (!trial.outcome().is_clean()) take_outcome(trial, result);
}

void run_on_gpu(const Submission& submission, const CheckOptions& options, Contestant& gpu) {
  if (!gpu.trial) return;
  std::unique_lock<std::mutex> turn;
  if (options.batch) turn = std::unique_lock(*options.batch->gpu_turn);
  const GpuTurn shared(submission.toolkit, false);
  gpu.trial->run_through(options.last_tier);
}

// True if that passed, and has taken the first trial's place.
bool retry_unoptimised(const Submission& submission, const CheckOptions& options, Contestant& gpu,
                       const Contestant& simulator) {
  if (!gpu.trial || !may_be_miscompiled(*gpu.trial, simulator)) return false;
  Contestant again = enter_gpu(submission, false);
  run_on_gpu(submission, options, again);
  if (!again.trial || !again.trial->outcome().is_clean()) return false;
  gpu = std::move(again);
  return true;
}

void judge(const Course& course, const Submission& submission, const CheckOptions& options,
           Result& result) {
  const auto launch = std::launch::async;
  const bool gpu_wanted = options.device != DeviceChoice::simulator;
  const bool gpu_likely = gpu_wanted && last_seen_capability();
  if (!options.batch)
    submission.cases.prepare_ahead(
        std::min(options.last_tier, gpu_likely ? Tier::large : Tier::medium));
  auto examining = std::async(launch, enter_simulator, std::cref(submission));

  const auto start_reference = [&] {
    return std::async(launch, Rival::reference, std::cref(course), std::cref(submission));
  };
  std::future<Rival> reference;
  if (gpu_likely && options.timed) reference = start_reference();

  Contestant gpu = gpu_wanted ? enter_gpu(submission) : Contestant{};
  result.gpu_name = gpu.gpu_name;
  if (options.device == DeviceChoice::gpu && gpu.obstacle) throw Error(*gpu.obstacle);
  if (gpu.trial && options.timed && !reference.valid()) reference = start_reference();
  run_on_gpu(submission, options, gpu);
  Contestant simulator = examining.get();
  const bool miscompiled = retry_unoptimised(submission, options, gpu, simulator);

  // Code that needs a newer GPU than this one gets the simulator's verdict.
  if (gpu.failed_build && simulator.trial && gpu.capability < 80 &&
      options.device != DeviceChoice::gpu) {
    gpu = {.obstacle =
               Error(fmt::format("This file needs a newer GPU than the {}.", gpu.gpu_name))};
  }
  const bool on_gpu = gpu.trial || gpu.failed_build;
  Contestant& judging = on_gpu ? gpu : simulator;
  result.device = on_gpu ? DeviceKind::gpu : DeviceKind::simulator;
  result.no_gpu = gpu.obstacle;
  if (judging.obstacle) throw Error(*judging.obstacle);
  if (judging.failed_build) return reject_build(submission, *judging.failed_build, result);

  Trial& trial = *judging.trial;
  trial.run_through(options.last_tier);
  trial.require_gpu_work();
  take_outcome(trial, result);
  if (trial.outcome().unloadable) {
    result.verdict = Verdict::compile_error;
    return;
  }
  // What only several ranks get wrong, a machine with too few GPUs cannot confirm.
  const bool has_more_ranks = connects_gpus(submission.exercise);
  if (on_gpu && has_more_ranks && simulator.trial) simulator.trial->run_through(Tier::medium);
  if (on_gpu) add_examination(simulator, has_more_ranks, result);
  if (miscompiled) blame_optimiser(submission, result);
  if (simulator.trial) take_counts(submission, *simulator.trial, result);
  if (verdict_of(result) == Verdict::pass) check_lesson(submission, simulator.trial.get(), result);
  std::vector<Waiver> of_lessons = submission.waivers;  // the trials have applied the others
  std::erase_if(of_lessons, [](const Waiver& waiver) { return !waiver.starts_with("lesson"); });
  waive(result.findings, of_lessons);
  follow_pipeline(submission, trial, simulator.trial.get(), options, result);
  waive(result.findings, of_lessons);

  if (verdict_of(result) == Verdict::pass && options.timed && on_gpu && !miscompiled) {
    time_on_gpu(course, submission, trial, reference.get(), options.each_size, result);
  }
  if (verdict_of(result) == Verdict::pass && options.timed && !on_gpu) {
    estimate(submission, trial, options, result);
  }
  for (Finding& warning : read_diagnostics(trial.module().build, {submission.source})) {
    result.findings.push_back(std::move(warning));
  }
  defer_to_located_errors(result.findings);
  result.verdict = verdict_of(result);
  if (options.picture_folder.empty()) return;
  const fs::path folder = options.picture_folder / submission.exercise.id;
  result.pictures = trial.draw_pictures(folder);
  result.picture_folder = folder.string();
}

}  // namespace

Result check(const Course& course, const Exercise& exercise, const fs::path& file,
             const CheckOptions& options) {
  const StudentSource source(file);
  const bool gpu_expected = options.device == DeviceChoice::gpu ||
                            (options.device == DeviceChoice::automatic && has_gpu_driver());
  Result result{.exercise = exercise.id,
                .title = exercise.title,
                .file = display_path(source.path()),
                .lesson_file = display_path(course.lesson_file(exercise)),
                .seed = options.seed,
                .device = gpu_expected ? DeviceKind::gpu : DeviceKind::simulator};
  try {
    if (!options.judge_stub && is_untouched_stub(course, exercise, file, source.text())) {
      if (options.show_planted_bug && has_planted_bug(exercise)) {
        CheckOptions as_answer = options;
        as_answer.judge_stub = true;
        as_answer.timed = false;
        Result judged = check(course, exercise, file, as_answer);
        if (judged.verdict == Verdict::fail) result = std::move(judged);
      }
      result.verdict = Verdict::not_started;
      return result;
    }
    const Exercise whole = with_problem(course, exercise);
    std::optional<CaseStore> own_cases;
    const std::optional<BatchSetting>& batch = options.batch;
    CaseStore& cases = batch ? *batch->cases
                             : own_cases.emplace(whole.task, options.seed,
                                                 course.golden_folder(*exercise.task.problem));
    const Toolkit toolkit = batch ? *batch->toolkit : find_toolkit();
    judge(course,
          {toolkit, whole, source, cases, options.seed, options.time_limit_seconds,
           batch ? batch->waivers : std::vector<Waiver>{}},
          options, result);
  } catch (const Error& error) {
    result.obstacle = error;
    result.verdict = verdict_of(result);
  }
  std::ranges::stable_sort(result.findings, {}, &Finding::severity);
  return result;
}

}  // namespace pmpp
