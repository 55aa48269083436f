#include "grader/verify/verify.hpp"

#include <fmt/core.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "grader/course/shared_cases.hpp"
#include "grader/judge/miscompilation.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"
#include "grader/verify/completeness.hpp"
#include "grader/verify/cpu_version.hpp"

namespace pmpp {
namespace {

using Status = Claim::Status;

struct Job {
  const Exercise* exercise;
  std::shared_ptr<SharedCases> cases;  // they go with the exercise's last job
  SampleAnswer answer;
};

bool is_expected(const SampleAnswer& answer, const Finding& finding) {
  return finding.kind == answer.kind && (finding.severity == Severity::note) == answer.right &&
         (answer.cause.empty() || finding.cause == answer.cause) &&
         contains(finding.where.text, answer.line) &&
         contains(finding.message + ' ' + finding.advice, answer.says);
}

std::string complaint_about(const SampleAnswer& answer, const Result& result, bool simulable) {
  const bool unbuildable = answer.kind == "compile" || answer.kind == "signature";
  const Verdict wanted = answer.right  ? Verdict::pass
                         : unbuildable ? Verdict::compile_error
                                       : Verdict::fail;
  if (result.verdict != wanted) return fmt::format("The verdict must be {}.", name_of(wanted));
  const auto expected = [&](const Finding& finding) { return is_expected(answer, finding); };
  if (!answer.kind.empty() && std::ranges::none_of(result.findings, expected)) {
    std::vector<std::string> given;
    given.reserve(result.findings.size());
    for (const Finding& finding : result.findings)
      given.push_back(finding.kind + ' ' + finding.cause);
    return fmt::format("It must get the finding that is written down ({} {}), and got: {}.",
                       answer.kind, answer.cause, join(given, ", "));
  }
  if (!answer.right) return {};
  const auto allowed = [&](const Finding& finding) {
    return expected(finding) || finding.cause == miscompiled_cause;
  };
  if (!std::ranges::all_of(result.findings, allowed)) return "It must have no finding.";
  return result.not_examined && simulable ? "The simulator must be able to examine it." : "";
}

bool lacks_library(const Exercise& exercise, DeviceKind device) {
  try {
    for (const std::string& name : exercise.libraries) {
      if (name == "mpi" || name == "nvshmem" || (name == "nccl" && device == DeviceKind::gpu))
        find_library(find_toolkit(), name);
    }
    return false;
  } catch (const Error&) {
    return true;
  }
}

Claim try_answer(const Course& course, const Job& job, CheckOptions options, DeviceKind device) {
  Claim claim{job.exercise->id, job.answer.title};
  const bool needs_gpu = !gpu_only(job.exercise->libraries).empty();
  if (job.answer.only_on.value_or(needs_gpu ? DeviceKind::gpu : device) != device ||
      lacks_library(*job.exercise, device)) {
    claim.status = Status::skipped;
    return claim;
  }
  options.timed = false;
  options.judge_stub = true;
  try {
    const TemporaryFolder folder;
    const fs::path file = folder.path() / (job.exercise->id + ".cu");
    write_file(file, job.answer.source);
    options.cases = &job.cases->get();
    claim.result = check(course, *job.exercise, file, options);
    claim.complaint = complaint_about(job.answer, *claim.result, !needs_gpu && !job.answer.only_on);
  } catch (const std::exception& error) {
    claim.complaint = error.what();
  }
  if (!claim.complaint.empty()) claim.status = Status::broken;
  return claim;
}

Claim claim_of(const std::string& exercise, const std::vector<std::string>& gaps) {
  return {exercise, "completeness", gaps.empty() ? Status::holds : Status::broken,
          join(gaps, "\n")};
}

Claim plan_jobs(const Course& course, const Exercise& exercise, std::uint64_t seed,
                std::vector<Job>& jobs) {
  try {
    const Exercise whole = with_problem(course, exercise);
    const auto cases = std::make_shared<SharedCases>(course, exercise, seed);
    jobs.push_back({&exercise,
                    cases,
                    {.title = "solution",
                     .right = true,
                     .source = read_file(course.solution_file(exercise))}});
    jobs.push_back(
        {&exercise, cases, {.title = "stub", .source = read_file(course.stub_file(exercise))}});
    const std::vector<SampleAnswer> answers = read_answers(course, exercise);
    for (const SampleAnswer& answer : answers) jobs.push_back({&exercise, cases, answer});
    std::vector<std::string> gaps = find_gaps(course, whole, answers);
    if (has_own_problem(course, exercise))
      std::ranges::move(try_cpu_version(whole.task, seed), std::back_inserter(gaps));
    return claim_of(exercise.id, gaps);
  } catch (const Error& error) {
    return claim_of(exercise.id, {error.what()});
  }
}

// Settled once, so that a GPU which drops out midway cannot pass as the simulator.
DeviceKind choose_device(DeviceChoice choice) {
  if (choice == DeviceChoice::simulator) return DeviceKind::simulator;
  try {
    start_gpu_worker(find_toolkit());
    return DeviceKind::gpu;
  } catch (const Error&) {
    if (choice == DeviceChoice::gpu) throw;
    return DeviceKind::simulator;
  }
}

}  // namespace

void verify(const Course& course, const std::vector<const Exercise*>& exercises,
            const VerifyOptions& options, const std::function<void(const Claim&)>& on_claim) {
  const DeviceKind device = choose_device(options.check.device);
  CheckOptions check_options = options.check;
  check_options.device = device == DeviceKind::gpu ? DeviceChoice::gpu : DeviceChoice::simulator;

  std::vector<Job> jobs;
  if (options.whole_course) on_claim(claim_of("", find_course_gaps(course)));
  for (const Exercise* exercise : exercises)
    on_claim(plan_jobs(course, *exercise, options.check.seed, jobs));
  const auto is_named = [&](const Job& job) { return job.answer.title == options.only; };
  const bool is_whole_title = std::ranges::any_of(jobs, is_named);
  std::erase_if(jobs, [&](const Job& job) {
    return is_whole_title ? !is_named(job) : !contains(job.answer.title, options.only);
  });

  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  std::vector<std::jthread> threads;
  threads.reserve(options.jobs);
  for (int i = 0; i < options.jobs; ++i) {
    threads.emplace_back([&] {
      for (std::size_t mine = next++; mine < jobs.size(); mine = next++) {
        const Job job = std::move(jobs[mine]);
        const Claim claim = try_answer(course, job, check_options, device);
        const std::lock_guard lock(reporting);
        on_claim(claim);
      }
    });
  }
}

}  // namespace pmpp
