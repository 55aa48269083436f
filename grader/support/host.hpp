#pragma once

#include <cstdint>
#include <string>

#include "grader/support/files.hpp"

// Facts about the machine that pmpp runs on.
namespace pmpp {

/// For files under /proc and /sys, which vanish with their process or differ between kernels.
std::string read_if_present(const fs::path& file);

/// Reads a "Name: N kB" line of a file such as /proc/meminfo, in bytes; 0 if it is not there.
std::uint64_t read_memory_figure(const fs::path& file, const std::string& name);

/// Free RAM, within a container's limit.
std::uint64_t available_memory_bytes();

/// The cores that this process may run on.
int usable_cores();
/// Whether some are left while one file is being compiled.
inline bool has_spare_cores() {
  return usable_cores() >= 8;
}

/// Differs between machines that share a home folder.
std::string host_identity();

}  // namespace pmpp
