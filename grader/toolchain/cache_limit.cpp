#include "grader/toolchain/cache_limit.hpp"

#include <algorithm>
#include <vector>

#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Clock = fs::file_time_type::clock;
using Entries = std::vector<std::pair<fs::file_time_type, fs::path>>;

constexpr std::size_t most_builds = 1000;
constexpr std::size_t most_results = 300;
constexpr std::size_t most_measurements = 5000;
constexpr std::uint64_t default_megabytes = 1024;
// Adding up sizes costs milliseconds, so it is not done for every build. What is younger than this
// may also belong to a check that still runs.
constexpr std::chrono::minutes recently{10};

Entries oldest_first(const fs::path& folder) {
  std::error_code ignored;
  Entries entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
    entries.emplace_back(entry.last_write_time(ignored), entry.path());
  std::ranges::sort(entries);
  return entries;
}

void limit_count(const fs::path& folder, std::size_t most) {
  const Entries entries = oldest_first(folder);
  if (entries.size() <= most) return;
  std::error_code ignored;
  for (std::size_t i = 0; i < entries.size() - most * 3 / 4; ++i)
    fs::remove_all(entries[i].second, ignored);
}

// Another pmpp may be removing the same files.
std::uint64_t bytes_in(const fs::path& path) {
  std::error_code gone;
  if (!fs::is_directory(fs::symlink_status(path, gone))) {
    const std::uint64_t bytes = fs::file_size(path, gone);
    return gone ? 0 : bytes;
  }
  std::uint64_t bytes = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, gone))
    bytes += bytes_in(entry.path());
  return bytes;
}

void limit_size(const fs::path& folder, std::uint64_t most_bytes) {
  Entries entries = oldest_first(folder);
  std::ranges::reverse(entries);
  std::uint64_t bytes = 0;
  std::error_code ignored;
  for (const auto& [used, path] : entries) {
    bytes += bytes_in(path);
    if (bytes > most_bytes && used < Clock::now() - recently) fs::remove_all(path, ignored);
  }
}

}  // namespace

void trim_cache() {
  limit_count(cache_folder() / "builds", most_builds);

  const fs::path marker = cache_folder() / "trimmed";
  std::error_code never;
  if (fs::last_write_time(marker, never) > Clock::now() - recently) return;
  write_file(marker, "");
  const std::uint64_t megabytes = leading_number(environment_value("PMPP_CACHE_MB"));
  limit_size(cache_folder() / "builds", (megabytes > 0 ? megabytes : default_megabytes) << 20);
  for (const char* folder : {"measurements", "gpus"})
    limit_count(cache_folder() / folder, most_measurements);
  limit_count(cache_folder() / "results", most_results);
}

}  // namespace pmpp
