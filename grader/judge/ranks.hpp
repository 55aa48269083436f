#pragma once

#include <optional>
#include <vector>

#include "grader/course/course.hpp"
#include "grader/judge/session.hpp"

// What is particular to exercises whose `solve` runs on several MPI ranks.
namespace pmpp {

/// Whether it uses NCCL or NVSHMEM, which move data from GPU to GPU and want one for each rank.
bool connects_gpus(const Exercise& exercise);

/// How many ranks a case runs on; 0 if the exercise has none. The simulator has 0 `gpus`.
int count_ranks(const Exercise& exercise, const Case& planned, int gpus);

/// Cuts the arguments of a whole case down to one rank's rows.
worker::Stage share_of(worker::Stage whole, const Instance& instance, const Task& task, int rank,
                       int ranks);

/// One attempt from each rank's part in it: its report, activity, output, simulation and
/// operations. Counts of launches are the first rank's.
void combine_ranks(std::vector<Attempt> parts, Attempt& whole);

}  // namespace pmpp
