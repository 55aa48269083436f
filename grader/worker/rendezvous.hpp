#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <cstdio>

#include "grader/support/files.hpp"

// mpirun passes on no descriptors, so a rank calls pmpp at a socket in a private folder.
namespace pmpp::worker {

/// Named through the open folder, because an address is too short for some paths.
inline sockaddr_un rendezvous_address(const Descriptor& folder, int rank) {
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/rank-%d", folder.get(),
                rank);
  return address;
}

}  // namespace pmpp::worker
