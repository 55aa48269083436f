#pragma once

#include <memory>
#include <string>
#include <vector>

#include "grader/worker/client.hpp"

namespace pmpp::worker {

/// Starts workers as the ranks of one Open MPI job, which stays on this machine. mpirun ends with
/// the last of the clients. Throws an Error with what mpirun printed if they do not all come up.
std::vector<std::unique_ptr<Client>> start_with_mpirun(const fs::path& mpirun, int ranks,
                                                       std::vector<std::string> environment);

}  // namespace pmpp::worker
