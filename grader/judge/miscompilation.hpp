#pragma once

#include "grader/judge/contestants.hpp"

// ptxas can turn right PTX into wrong machine code: CUDA 13.0's drops a sign from a three-way
// maximum for compute capability 9.0, in a loop as plain as `for (i = min(a, b); i >= c; --i)`.
namespace pmpp {

/// Whether the GPU failed a small case, alike each time, and the simulator sees nothing wrong.
bool may_be_miscompiled(const Trial& on_gpu, const Contestant& simulator);

/// For a file that passes once ptxas leaves it unoptimised. Only the simulator's word can rule out
/// a race that the slower code hides, so without that it cannot be judged.
void blame_optimiser(const Submission& submission, Result& result);

inline constexpr const char* miscompiled_cause = "miscompiled";

}  // namespace pmpp
