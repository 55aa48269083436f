#pragma once

#include <string>
#include <vector>

// Each of these binds this process and all that it starts, for good, or throws an Error.
namespace pmpp::sandbox {

struct Grant {
  enum class Kind { read, write, device };
  Kind kind;
  std::string path;  // one that does not exist is left out
};

/// Leaves only these files and folders within reach.
void restrict_files(const std::vector<Grant>& grants);

/// Refuses what file rules do not cover: networks, other processes and files' attributes.
void restrict_system_calls(bool may_start_processes);

}  // namespace pmpp::sandbox
