#include "grader/judge/judgement.hpp"

#include <fmt/core.h>

#include "grader/judge/larger_gpu.hpp"
#include "grader/judge/library_work.hpp"
#include "grader/judge/miscompilation.hpp"
#include "grader/judge/overlap.hpp"
#include "grader/judge/pipeline.hpp"
#include "grader/judge/ranks.hpp"
#include "grader/judge/signature.hpp"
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
  if (has_error(findings) && !has_error(result.findings) && !has_more_ranks &&
      std::ranges::none_of(findings, is_proof_without_gpu)) {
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

void note_files(const Contest& contest, Result& result) {
  for (const Trial* trial : {contest.gpu.trial.get(), contest.simulator.trial.get()}) {
    if (trial == nullptr) continue;
    const FileStates& headers = trial->module().build.headers;
    // A header that was saved between the two builds has two states.
    const auto disagrees = [&](const auto& header) {
      return result.files.insert(header).first->second != header.second;
    };
    if (headers.empty() || std::ranges::any_of(headers, disagrees)) return result.files.clear();
  }
  for (const std::string& name : result.pictures) {
    const fs::path picture = fs::path(result.picture_folder) / name;
    result.files[picture] = state_of(picture);
  }
}

}  // namespace

void judge(const Course& course, const Submission& submission, const CheckOptions& options,
           Contest& contest, Result& result) {
  auto& [rivals, gpu, simulator, miscompiled] = contest;
  result.gpu_name = gpu.gpu_name;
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
  follow_pipeline(submission, trial, simulator.trial.get(), options, result);
  std::vector<Waiver> of_lessons = submission.waivers;  // the trials have applied the others
  std::erase_if(of_lessons, [](const Waiver& waiver) { return !waiver.starts_with("lesson"); });
  waive(result.findings, of_lessons);

  if (verdict_of(result) == Verdict::pass && options.timed && !miscompiled) {
    if (options.on_pass) options.on_pass(result);
    if (on_gpu && !rivals) rivals.emplace(course, submission);
    if (on_gpu) rivals->time_beside(trial, options.each_size, result);
    if (!on_gpu) estimate_times(submission, trial, options, result);
    if (on_gpu && !trial.outcome().is_clean()) take_outcome(trial, result);
  }
  for (Finding& warning : read_diagnostics(trial.module().build, {submission.source})) {
    result.findings.push_back(std::move(warning));
  }
  defer_to_located_errors(result.findings);
  result.verdict = verdict_of(result);
  if (!options.picture_folder.empty()) {
    result.picture_folder = options.picture_folder / submission.exercise.id;
    result.pictures = trial.draw_pictures(result.picture_folder);
  }
  note_files(contest, result);
  if (options.batch && on_gpu && result.verdict == Verdict::pass)
    *submission.spare_worker = trial.release_worker();
}

}  // namespace pmpp
