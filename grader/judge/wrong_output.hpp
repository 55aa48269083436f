#pragma once

#include "grader/judge/result.hpp"
#include "grader/judge/session.hpp"

namespace pmpp {

struct WrongCall {
  const Instance* instance = nullptr;
  Attempt attempt;               // its `mismatch` is set
  std::optional<Attempt> again;  // the same call with the other poison
};

/// All that is known about the cases with a wrong output.
struct WrongOutput {
  std::vector<WrongCall> calls;   // smallest first
  bool varies = false;            // the first, made again, gave other values
  bool right_when_fresh = false;  // it passes as the first call of a new process
};

/// Shows the smallest case's values, and what all of them suggest. `cases` tells which passed.
Finding describe_wrong_output(const WrongOutput& wrong, const std::vector<CaseOutcome>& cases,
                              const Task& task);

/// An error at a line says more than any reading of the values that it spoilt, so a wrong output
/// goes last and only points to it.
void defer_to_located_errors(std::vector<Finding>& findings);

}  // namespace pmpp
