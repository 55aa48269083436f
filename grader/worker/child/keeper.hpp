#pragma once

namespace pmpp::worker {

/// For a worker that mpirun started. Returns in a child process, with the descriptors that a worker
/// of pmpp's own has. The parent stays to tell pmpp how the child ends, which also keeps mpirun
/// from killing the other ranks before pmpp has seen what they were doing.
void become_rank(const char* rendezvous_folder);

}  // namespace pmpp::worker
