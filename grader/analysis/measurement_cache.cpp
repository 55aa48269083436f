#include "grader/analysis/measurement_cache.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "grader/analysis/load.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {

std::vector<double> measure_once(const std::string& key, std::size_t count,
                                 const std::function<std::vector<double>()>& measure) {
  const fs::path file = cache_folder() / "measurements" / digest({key, host_identity()});
  const std::string build =
      std::to_string(fs::last_write_time("/proc/self/exe").time_since_epoch().count()) + '\n';

  std::vector<double> numbers;
  const std::string stored = fs::exists(file) ? read_file(file) : "";
  if (stored.starts_with(build) && stored.ends_with('\n')) {
    for (const std::string_view line : split(std::string_view(stored).substr(build.size()), '\n')) {
      const double number = std::strtod(std::string(line).c_str(), nullptr);
      if (std::isfinite(number) && number > 0) numbers.push_back(number);
    }
  }
  if (numbers.size() == count) return numbers;

  const bool busy_before = cores_are_busy();
  numbers = measure();
  if (busy_before || cores_are_busy()) return numbers;
  std::string text = build;
  for (const double number : numbers) text += fmt::format("{}\n", number);
  write_file(file, text);
  return numbers;
}

}  // namespace pmpp
