#include "grader/judge/check.hpp"

#include "grader/course/own_problems.hpp"
#include "grader/course/stubs.hpp"
#include "grader/judge/contestants.hpp"
#include "grader/judge/judgement.hpp"
#include "grader/judge/result_cache.hpp"

namespace pmpp {
namespace {

/// What a check needs besides the file.
class Preparation {
 public:
  Preparation(const Course& course, const Exercise& exercise, const CheckOptions& options)
      : options_(options),
        exercise_(with_problem(course, exercise)),
        cases_(options.batch ? *options.batch->cases
                             : own_cases_.emplace(exercise_.task, options.seed,
                                                  course.golden_folder(*exercise.task.problem))),
        toolkit_(options.batch ? *options.batch->toolkit : find_toolkit()) {
    if (!options.timed) toolkit_ = with_quick_start(toolkit_, exercise_);
  }

  const Toolkit& toolkit() const { return toolkit_; }

  void make_cases() {
    const bool gpu_likely = options_.device != DeviceChoice::simulator && has_gpu_driver();
    if (own_cases_)
      cases_.prepare_ahead(std::min(options_.last_tier, gpu_likely ? Tier::large : Tier::medium));
  }

  /// Starts CUDA and gives the GPU the large inputs, as far as it gets before the file is saved.
  void use_idle_time() {
    make_cases();
    if (options_.device == DeviceChoice::simulator || !exercise_.task.split.empty()) return;
    spare_worker_ = start_gpu_worker(toolkit_);
    double room = spare_worker_->gpu.free_bytes;
    for (const Case& planned : cases_.cases()) {
      if (planned.tier != Tier::large || exercise_.task.host_pointers) continue;
      room -= 2 * gpu_bytes_for(planned);
      if (room < 0 || !fits_host_memory(planned) || options_.wait_for_save(0)) return;
      upload_ahead(*spare_worker_, cases_.get(planned).instance);
    }
  }

  Submission submit(const StudentSource& source) {
    Submission submission{toolkit_, exercise_,     source,
                          cases_,   options_.seed, options_.time_limit_seconds};
    submission.spare_worker = &spare_worker_;
    if (const std::optional<BatchSetting>& batch = options_.batch) {
      submission.waivers = batch->waivers;
      submission.spare_worker = batch->spare_worker;
      submission.shared_gpu = batch->gpu;
    }
    return submission;
  }

 private:
  const CheckOptions& options_;
  Exercise exercise_;
  std::optional<CaseStore> own_cases_;
  CaseStore& cases_;
  Toolkit toolkit_;
  std::optional<StartedWorker> spare_worker_;
};

// Whatever goes wrong here goes wrong again once the file is there, and is reported then.
void prepare_until_saved(const Course& course, const Exercise& exercise,
                         const CheckOptions& options, std::optional<Preparation>& prepared) {
  try {
    if (!options.wait_for_save(0)) prepared.emplace(course, exercise, options).use_idle_time();
  } catch (const Error&) {
    if (has_gpu_driver()) prepared.reset();
  } catch (const worker::Stopped&) {
    prepared.reset();
  }
  options.wait_for_save(-1);
}

}  // namespace

Result check(const Course& course, const Exercise& exercise, const fs::path& file,
             const CheckOptions& options) {
  std::optional<Preparation> prepared;
  if (options.wait_for_save) prepare_until_saved(course, exercise, options, prepared);
  const StudentSource source(file);
  const bool gpu_expected = options.device == DeviceChoice::gpu ||
                            (options.device == DeviceChoice::automatic && has_gpu_driver());
  Result result{.exercise = exercise.id,
                .title = exercise.title,
                .file = display_path(source.path()),
                .tokens = token_digest(source.text()),
                .lesson_file = display_path(course.lesson_file(exercise)),
                .seed = options.seed,
                .device = gpu_expected ? DeviceKind::gpu : DeviceKind::simulator};
  try {
    if (!options.judge_stub && is_untouched_stub(course, exercise, file, source.text())) {
      if (options.show_planted_bug && has_planted_bug(exercise)) {
        CheckOptions as_answer = options;
        as_answer.judge_stub = true;
        as_answer.timed = false;
        as_answer.wait_for_save = nullptr;
        prepared.reset();
        Result judged = check(course, exercise, file, as_answer);
        if (judged.verdict == Verdict::fail) result = std::move(judged);
      }
      result.verdict = Verdict::not_started;
      return result;
    }
    if (!prepared) prepared.emplace(course, exercise, options);
    std::optional<ResultCache> cache;
    if (options.reuse != Reuse::none)
      cache.emplace(course, exercise, prepared->toolkit(), source, options);
    if (options.reuse == Reuse::find_and_keep) {
      if (std::optional<Result> earlier = cache->find()) return std::move(*earlier);
    }
    if (cache) cache->forget();
    prepared->make_cases();
    judge(course, prepared->submit(source), options, result);
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
    if (cache) cache->keep(result);
  } catch (const Error& error) {
    result.obstacle = error;
    result.verdict = verdict_of(result);
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
  }
  return result;
}

}  // namespace pmpp
