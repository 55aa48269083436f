#include "grader/analysis/performance.hpp"

#include <fmt/core.h>

#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {

std::string Performance::limit() const {
  const auto share = [&](double seconds) { return 100 * seconds / application_seconds(); };
  if (host.serial >= std::max(transfer_seconds(), gpu.median)) {
    return fmt::format(
        "Loading and storing on the host now take {:.0f}% of the application's time, and no kernel "
        "can shorten that.",
        share(host.serial));
  }
  if (transfer_seconds() >= gpu.median) {
    return fmt::format(
        "Copies to and from the GPU now take {:.0f}% of the application's time; more work per byte "
        "copied would pay best.",
        share(transfer_seconds()));
  }
  const double of_ceiling = std::max(bytes_per_second() / ceilings.bytes_per_second,
                                     flops_per_second() / ceilings.flops_per_second);
  const char* outlook = solve_copies       ? "most of it, as a rule, in its copies"
                        : of_ceiling > 0.7 ? "but it already runs near this GPU's ceiling"
                                           : "so a faster kernel would still pay";
  return fmt::format("Your solve takes {:.0f}% of the application's time, {}.", share(gpu.median),
                     outlook);
}

std::vector<std::string> Performance::cautions() const {
  if (estimated) return {};
  std::vector<std::string> cautions;
  constexpr double launch_jitter_seconds = 3e-6;
  if (gpu.relative_width() > 0.15 && gpu.high - gpu.low > launch_jitter_seconds) {
    const Error drift = explain_setup_failure("times drift");
    cautions.push_back(fmt::format("{} {}", drift.what(), drift.remedy()));
  }
  if (!slowdown.empty()) cautions.push_back(slowdown);
  // Reads alone can beat a copy a little, and results may still be in the cache at the end.
  if (bytes_per_second() > 2 * ceilings.bytes_per_second) {
    cautions.emplace_back(
        "This is faster than the GPU can move the data, so some of the work escaped the timer.");
  }
  return cautions;
}

}  // namespace pmpp
