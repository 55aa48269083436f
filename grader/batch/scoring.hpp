#pragma once

#include "grader/batch/plan.hpp"

namespace pmpp::batch {

/// An item's points, with each step from its verdict kept apart.
struct Mark {
  const Item* item = nullptr;
  std::string status;  // its verdict, or why it has none
  std::string detail;  // why there is no score, if there is none
  std::optional<double> raw;
  double penalty = 0;
  std::optional<double> score;  // empty: the instructor must look
};

struct StudentMarks {
  const Student* student = nullptr;
  std::vector<Mark> marks;
  std::optional<double> total;  // empty if any score is
};

std::vector<StudentMarks> mark_class(const Plan& plan);

/// "7.5", or nothing for no score.
std::string points_text(std::optional<double> points);

}  // namespace pmpp::batch
