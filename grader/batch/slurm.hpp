#pragma once

#include "grader/batch/judging.hpp"

namespace pmpp::batch {

struct SlurmOptions {
  std::size_t students_per_task = 10;
  std::size_t throttle = 0;  // the most tasks at once; 0 for no limit
  std::vector<std::string> sbatch_options;
};

/// Has job arrays judge what is pending, and waits. Tasks that are lost are sent again, and what
/// is still missing after that is left without a record.
void judge_on_slurm(Plan& plan, const SlurmOptions& slurm, const JudgingOptions& options);

/// On a node: leaves in `folder` only the students of one task of the array.
void narrow_to_task(ResultsFolder& folder, std::size_t task);

}  // namespace pmpp::batch
