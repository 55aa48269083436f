#include "grader/judge/check.hpp"

#include "grader/course/stubs.hpp"
#include "grader/judge/judgement.hpp"
#include "grader/judge/preparation.hpp"
#include "grader/judge/result_cache.hpp"

namespace pmpp {
namespace {

// After that a waiting check gives its memory back, and lets a laptop's GPU sleep.
constexpr int standby_milliseconds = 600'000;

/// One check, with all that it holds.
class Check {
 public:
  Check(const Course& course, const Exercise& exercise, CheckOptions options)
      : course_(course), exercise_(exercise), options_(std::move(options)) {}

  Result run(const fs::path& file) {
    if (options_.wait_for_save) prepare_until_saved();
    const StudentSource& source = source_.emplace(file);
    const bool gpu_expected = options_.device == DeviceChoice::gpu ||
                              (options_.device == DeviceChoice::automatic && has_gpu_driver());
    Result result{.exercise = exercise_.id,
                  .title = exercise_.title,
                  .file = display_path(source.path()),
                  .tokens = token_digest(source.text()),
                  .lesson_file = display_path(course_.lesson_file(exercise_)),
                  .seed = options_.seed,
                  .device = gpu_expected ? DeviceKind::gpu : DeviceKind::simulator};
    try {
      if (!options_.judge_stub && is_untouched_stub(course_, exercise_, file, source.text()))
        return describe_stub(result);
      find_or_judge(result);
    } catch (const Error& error) {
      result.obstacle = error;
      result.verdict = verdict_of(result);
    }
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
    return result;
  }

 private:
  // Whatever goes wrong here goes wrong again once the file is there, and is reported then.
  void prepare_until_saved() {
    try {
      if (!options_.wait_for_save(0))
        prepared_.emplace(course_, exercise_, options_).use_idle_time();
    } catch (const Error&) {
      if (has_gpu_driver()) prepared_.reset();
    }
    if (options_.wait_for_save(standby_milliseconds)) return;
    prepared_.reset();
    options_.wait_for_save(-1);
  }

  Result describe_stub(Result result) {
    if (options_.show_planted_bug && has_planted_bug(exercise_)) {
      CheckOptions as_answer = options_;
      as_answer.judge_stub = true;
      as_answer.timed = false;
      as_answer.wait_for_save = nullptr;
      prepared_.reset();
      Result judged = Check(course_, exercise_, as_answer).run(source_->path());
      if (judged.verdict == Verdict::fail) result = std::move(judged);
    }
    result.verdict = Verdict::not_started;
    return result;
  }

  void find_or_judge(Result& result) {
    if (!prepared_) prepared_.emplace(course_, exercise_, options_);
    std::optional<ResultCache> cache;
    if (options_.reuse != Reuse::none)
      cache.emplace(course_, exercise_, prepared_->toolkit(), *source_, options_);
    if (auto earlier = options_.reuse == Reuse::find_and_keep ? cache->find() : std::nullopt) {
      result = std::move(*earlier);
      return;
    }
    if (cache) cache->forget();
    prepared_->make_cases();
    const Submission& submission = submission_.emplace(prepared_->submit(*source_));
    contest_.run(course_, submission, options_);
    judge(course_, submission, options_, contest_, result);
    if (contest_.rivals) contest_.rivals->dismiss();
    if (cache) cache->keep(result);
  }

  const Course& course_;
  const Exercise& exercise_;
  const CheckOptions options_;
  std::optional<Preparation> prepared_;
  std::optional<StudentSource> source_;
  std::optional<Submission> submission_;
  Contest contest_;
};

}  // namespace

Result check(const Course& course, const Exercise& exercise, const fs::path& file,
             const CheckOptions& options) {
  if (options.remains != nullptr) options.remains->reset();
  const auto whole = std::make_shared<Check>(course, exercise, options);
  if (options.remains != nullptr) *options.remains = whole;
  return whole->run(file);
}

}  // namespace pmpp
