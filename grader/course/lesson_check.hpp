#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/fields.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp {

/// A bound on a ratio of the simulator's counts, which an exercise's technique meets and the
/// previous rung does not. docs/counts.md explains the fields.
struct LessonBound {
  enum class Over { call, worst_launch, busiest_launch };

  std::string what;                    // "global loads per output"
  std::vector<std::string> count;      // added up
  std::string of;                      // if set, only accesses to this argument count
  std::vector<std::string> per;        // sizes, and arrays for their lengths; multiplied
  std::vector<std::string> per_count;  // added up
  Over over = Over::call;
  std::optional<double> at_least;
  std::optional<double> at_most;
};

struct LessonCheck {
  std::vector<LessonBound> ways;  // meeting any one will do; the first is the one that is taught
  std::string expected;           // "16x16 tiles need 4"
  std::string advice;
};

/// An exercise's "lesson_checks".
std::vector<LessonCheck> read_lesson_checks(const Fields& exercise, const Description& description);

}  // namespace pmpp
