#include "grader/analysis/measurement_cache.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "grader/analysis/load.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/support/timeline.hpp"

namespace pmpp {
namespace {

constexpr std::chrono::minutes life_of_rough_figures{10};

std::vector<double> read_numbers(const fs::path& file, const std::string& build) {
  std::vector<double> numbers;
  const std::string stored = fs::exists(file) ? read_file(file) : "";
  if (!stored.starts_with(build) || !stored.ends_with('\n')) return numbers;
  for (const std::string_view line : split(std::string_view(stored).substr(build.size()), '\n')) {
    const double number = std::strtod(std::string(line).c_str(), nullptr);
    if (std::isfinite(number) && number > 0) numbers.push_back(number);
  }
  return numbers;
}

bool is_recent(const fs::path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent) >
         fs::file_time_type::clock::now() - life_of_rough_figures;
}

}  // namespace

std::vector<double> measure_once(const std::string& key, std::size_t count,
                                 const std::function<std::vector<double>()>& measure,
                                 WhenBusy when_busy) {
  const fs::path file = cache_folder() / "measurements" / digest({key, host_identity()});
  const fs::path rough = file.string() + ".busy";
  const std::string build =
      std::to_string(fs::last_write_time("/proc/self/exe").time_since_epoch().count()) + '\n';

  std::vector<double> numbers = read_numbers(file, build);
  if (numbers.size() == count) return numbers;

  const bool busy_before = cores_are_busy();
  if (busy_before && is_recent(rough)) numbers = read_numbers(rough, build);
  if (numbers.size() == count) return numbers;

  const TimedStep step("measure", key);
  numbers = measure();
  const bool busy = busy_before || cores_are_busy();
  if (busy && when_busy == WhenBusy::forget) return numbers;
  std::string text = build;
  for (const double number : numbers) text += fmt::format("{}\n", number);
  write_file(busy ? rough : file, text);
  return numbers;
}

}  // namespace pmpp
