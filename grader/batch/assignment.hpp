#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/intake/matching.hpp"
#include "grader/intake/moment.hpp"
#include "grader/judge/result.hpp"

namespace pmpp::batch {

/// One exercise of an assignment, and how its points are earned.
struct Part {
  Wanted wanted;
  double points = 0;
  /// Weights by group: small, medium, large, lesson, speed. If empty, a pass earns all.
  std::map<std::string, double> credit;
  double full_speed_ratio = 1.25;  // of the student's time to the reference solution's
  double no_speed_ratio = 4;

  const Exercise& exercise() const { return *wanted.exercise; }
  bool is_timed() const { return credit.contains("speed"); }
};

struct LatePolicy {
  Moment due;
  double grace_minutes = 0;
  double percent_per_day = 0;
  double most_percent = 100;
  std::vector<std::pair<std::string, Moment>> extensions;  // by student
};

struct Assignment {
  std::string title;
  std::optional<DeviceKind> device;
  std::string seed;  // empty: the results folder's own
  double time_limit_seconds = 10;
  std::vector<Part> parts;  // empty: whatever anybody has worked on, for the course's points
  std::optional<LatePolicy> late;

  double points() const;
};

/// Throws a UsageError that says where the file is wrong.
Assignment read_assignment(const fs::path& file, const Course& course);

}  // namespace pmpp::batch
