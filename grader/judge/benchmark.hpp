#pragma once

#include "grader/judge/trial.hpp"

namespace pmpp {

/// For each kind of large data, the largest case that passed; or else the largest of all.
std::vector<const Case*> benchmark_cases(const CaseStore& store,
                                         const std::vector<CaseOutcome>& outcomes);

/// Times a trial that has passed on a GPU. Every timed call is checked, so this can still fail it.
/// `reference` runs the course's solution in a process of its own, call for call; it may be null.
std::vector<Performance> run_benchmark(const Submission& submission, Trial& trial,
                                       Session* reference);

}  // namespace pmpp
