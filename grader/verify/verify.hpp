#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/judge/check.hpp"

namespace pmpp {

/// One claim about a course, such as that a wrong answer gets its finding.
struct Claim {
  enum class Status { holds, broken, skipped };
  std::string exercise;  // empty for the course as a whole
  std::string title;
  Status status = Status::holds;
  std::string complaint;
  std::optional<Result> result;
};

struct VerifyOptions {
  CheckOptions check;
  bool whole_course = false;
  std::string only;  // try only the files whose title holds this
  int jobs = 1;
};

/// Tries each exercise's stub, solution and sample answers. `on_claim` gets one claim at a time.
void verify(const Course& course, const std::vector<const Exercise*>& exercises,
            const VerifyOptions& options, const std::function<void(const Claim&)>& on_claim);

}  // namespace pmpp
