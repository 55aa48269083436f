#pragma once

#include "grader/judge/result.hpp"
#include "grader/judge/session.hpp"

namespace pmpp {

/// All that is known about the smallest case with a wrong output.
struct WrongOutput {
  const Instance* instance = nullptr;
  Attempt attempt;                // its `mismatch` is set
  bool varies = false;            // the same call, made again, gave other values
  bool right_when_fresh = false;  // it passes as the first call of a new process
};

/// `cases` tells which other sizes passed.
Finding describe_wrong_output(const WrongOutput& wrong, const std::vector<CaseOutcome>& cases);

}  // namespace pmpp
