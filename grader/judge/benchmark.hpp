#pragma once

#include "grader/judge/rival.hpp"
#include "grader/judge/trial.hpp"

namespace pmpp {

/// For each kind of large data, the largest case that passed; or else the largest of all.
std::vector<const Case*> benchmark_cases(const CaseStore& store,
                                         const std::vector<CaseOutcome>& outcomes);

/// Times a trial that has passed on a GPU. Every timed call is checked, so this can still fail it.
std::vector<Performance> run_benchmark(const Submission& submission, Trial& trial, Rival& reference,
                                       Rival& peer);

/// After run_benchmark: a few timed calls at each of the sizes below that of `timed`.
std::vector<Performance> time_smaller_sizes(const Submission& submission, Trial& trial, Rival& peer,
                                            const Performance& timed);

}  // namespace pmpp
