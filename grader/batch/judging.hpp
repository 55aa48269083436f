#pragma once

#include <functional>

#include "grader/batch/bench.hpp"

namespace pmpp::batch {

/// Told how many of a stage's steps are done.
using OnProgress = std::function<void(const char* stage, std::size_t done, std::size_t total)>;

struct JudgingOptions {
  int jobs = 1;
  std::optional<Confinement> confinement;
  OnProgress on_progress;
};

/// Gives each of the items a record, which is stored as soon as it is known.
void judge_items(Plan& plan, std::vector<Item*> items, const JudgingOptions& options);

/// Checks a student's stored files again as they were checked then, and stores nothing.
void replay(const Plan& plan, const Student& student, const JudgingOptions& options,
            const std::function<void(const Item&, const Result&)>& on_result);

}  // namespace pmpp::batch
