#include "grader/analysis/conditions.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"

namespace pmpp {
namespace {

constexpr double noticeable_factor = 1.3;
constexpr double noticeable_seconds = 30e-6;  // launches alone vary by less

std::string first_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

bool is_on_battery() {
  std::error_code none;
  for (const fs::directory_entry& supply :
       fs::directory_iterator("/sys/class/power_supply", none)) {
    // A mouse has a battery too.
    if (first_word(supply.path() / "status") == "Discharging" &&
        first_word(supply.path() / "scope") != "Device") {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string notice_slowdown(const std::string& key, double seconds) {
  const fs::path file = cache_folder() / "measurements" / digest({"fastest", key, host_identity()});
  const double fastest = std::strtod(first_word(file).c_str(), nullptr);
  if (!(fastest > 0) || seconds < fastest) {
    write_file(file, fmt::format("{}\n", seconds));
    return {};
  }
  if (seconds < noticeable_factor * fastest || seconds - fastest < noticeable_seconds) return {};
  return fmt::format(
      "These times are unreliable: code that has not changed now takes {:.1f} times as long as it "
      "did on this GPU before. {}",
      seconds / fastest,
      is_on_battery() ? "This machine is on battery power, so plug it in."
                      : "The GPU is hot, or another program is using it; nvidia-smi shows which.");
}

}  // namespace pmpp
