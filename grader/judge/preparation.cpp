#include "grader/judge/preparation.hpp"

#include "grader/course/own_problems.hpp"
#include "grader/judge/contestants.hpp"
#include "grader/judge/upload_ahead.hpp"

namespace pmpp {

Preparation::Preparation(const Course& course, const Exercise& exercise,
                         const CheckOptions& options)
    : options_(options),
      exercise_(with_problem(course, exercise)),
      cases_(options.cases != nullptr
                 ? *options.cases
                 : own_cases_.emplace(exercise_.task, options.seed,
                                      course.golden_folder(*exercise.task.problem))),
      toolkit_(options.batch ? *options.batch->toolkit : find_toolkit()) {
  if (!options.timed) toolkit_ = with_quick_start(toolkit_, exercise_);
}

void Preparation::make_cases() {
  const bool gpu_likely = options_.device != DeviceChoice::simulator && has_gpu_driver();
  if (!options_.batch)
    cases_.prepare_ahead(std::min(options_.last_tier, gpu_likely ? Tier::large : Tier::medium));
}

void Preparation::use_idle_time() {
  make_cases();
  if (options_.device == DeviceChoice::simulator || !exercise_.task.split.empty()) return;
  spare_worker_ = start_gpu_worker(toolkit_);
  if (spare_worker_->gpu.is_exclusive) return spare_worker_.reset();
  upload_ahead(*spare_worker_, cases_, large_cases(cases_), options_.wait_for_save);
}

Submission Preparation::submit(const StudentSource& source) {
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

}  // namespace pmpp
