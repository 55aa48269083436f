#include "grader/support/file_states.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

namespace pmpp {

// The change time moves with every write, and unlike the modification time cannot be set back.
std::string state_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "missing";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

bool are_unchanged(const FileStates& files) {
  return std::ranges::all_of(files,
                             [](const auto& file) { return state_of(file.first) == file.second; });
}

}  // namespace pmpp
