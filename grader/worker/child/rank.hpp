#pragma once

#include <string>

#include "grader/simulator/control.hpp"

// The worker as one of several MPI ranks.
namespace pmpp::worker::rank {

/// Loads the ranks' library, and starts MPI. `simulator` is null on a GPU.
void join(const std::string& library, const simulator::Control* simulator);
/// Returns at once in a worker that is no rank.
void wait_for_others();

}  // namespace pmpp::worker::rank
