#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/cases/instance.hpp"
#include "grader/course/course.hpp"
#include "grader/findings/launch_record.hpp"

namespace pmpp {

/// Whether a pass takes more than right results.
inline bool teaches_technique(const Exercise& exercise) {
  return !exercise.lesson_checks.empty() || !exercise.overlap.empty() || exercise.transfer_limit;
}

/// What a lesson check measured, beside its bounds.
struct LessonMeasure {
  std::string what;
  double value = 0;
  std::optional<double> at_least;
  std::optional<double> at_most;

  bool is_met() const {
    return value >= at_least.value_or(value) && value <= at_most.value_or(value);
  }
  /// "4 global loads per output"
  std::string value_text() const;
  /// "at most 16"
  std::string bound_text() const;
};

struct LessonOutcome {
  std::vector<LessonMeasure> measures;
  std::vector<Finding> findings;
};

/// Whether the launches of one call, on the counted case, show the exercise's technique.
LessonOutcome judge_lesson(const Exercise& exercise, const Instance& instance,
                           const std::vector<LaunchRecord>& launches);

}  // namespace pmpp
