#pragma once

#include "grader/judge/check.hpp"
#include "grader/judge/trial.hpp"

namespace pmpp {

/// What a check needs besides the file.
class Preparation {
 public:
  Preparation(const Course& course, const Exercise& exercise, const CheckOptions& options);

  const Toolkit& toolkit() const { return toolkit_; }
  /// In the background.
  void make_cases();
  /// Starts CUDA and gives the GPU the large inputs, as far as it gets before the file is saved.
  void use_idle_time();
  Submission submit(const StudentSource& source);

 private:
  const CheckOptions& options_;
  Exercise exercise_;
  std::optional<CaseStore> own_cases_;
  CaseStore& cases_;
  Toolkit toolkit_;
  std::optional<StartedWorker> spare_worker_;
};

}  // namespace pmpp
