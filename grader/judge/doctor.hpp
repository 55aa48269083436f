#pragma once

#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace pmpp {

struct Diagnosis {
  enum class Health { ok, note, broken };  // after a note, pmpp can still judge
  std::string subject;
  Health health = Health::ok;
  std::string detail;
  std::string remedy;
};

/// Tries each thing that a check needs, with known-good code.
std::vector<Diagnosis> examine_machine(const fs::path& course_folder);

bool can_judge(const std::vector<Diagnosis>& diagnoses);

}  // namespace pmpp
