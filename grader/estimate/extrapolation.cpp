#include "grader/estimate/extrapolation.hpp"

#include <algorithm>
#include <cmath>

namespace pmpp {
namespace {

// Two calls closer in size than this say nothing about growth.
constexpr double least_step = 1.5;

using Loads = std::map<std::string, KernelLoad>;  // by symbol

Loads sum_by_kernel(const std::vector<LaunchRecord>& launches) {
  Loads loads;
  for (const LaunchRecord& launch : launches) {
    KernelLoad& load = loads[launch.symbol];
    const std::uint64_t threads =
        std::uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
    if (threads >= load.block.threads) load.block = {threads, 0, launch.shared_bytes};
    for (const auto& [name, count] : launch.counts) load.counts[name] += count;
  }
  return loads;
}

/// The symbol of a launch's kernel in the smaller call, or of the instance of the same template
/// that stood in for it there, as one without bounds checks does at round sizes. Else empty.
std::string counterpart(const LaunchRecord& launch, const CountedCall& smaller,
                        const Loads& large) {
  const auto family = [](const LaunchRecord& of) { return of.name.substr(0, of.name.find('<')); };
  std::string found;
  for (const LaunchRecord& earlier : smaller.launches) {
    if (earlier.symbol == launch.symbol) return earlier.symbol;
    if (family(earlier) == family(launch) && !large.contains(earlier.symbol))
      found = earlier.symbol;
  }
  return found;
}

/// How many times more one call has than another.
struct Scale {
  double data;
  double work;

  Scale(const Work& from, const Work& to)
      : data(to.bytes / from.bytes),
        work(std::max(data, from.flops > 0 ? to.flops / from.flops : 0)) {}

  /// The grid and the results follow the data, and all else the arithmetic.
  double of(const std::string& counter) const {
    const bool follows_data = counter == "blocks" || counter == "warps" || counter == "threads" ||
                              counter.starts_with("distinct_") ||
                              counter.starts_with("global_store");
    return follows_data ? data : work;
  }
};

// Passes over the data, as in a merge sort, grow as a logarithm; steps of a wavefront as a power.
double launch_growth(double seen, const Scale& step, const Scale& whole) {
  if (seen <= 1 || step.work < least_step) return 1;
  const double steps = std::log(whole.work) / std::log(step.work);
  const double power = std::log(seen) / std::log(step.work);
  return power < 0.25 ? 1 + (seen - 1) * steps : std::pow(whole.work, std::min(power, 1.0));
}

KernelLoad grow(const KernelLoad& small, const KernelLoad& large, const Scale& step, Scale whole) {
  const double more_launches = large["launches"] / small["launches"];
  const double launches = launch_growth(more_launches, step, whole);
  // Further launches multiply the work only as far as each goes over all the data again.
  double passes = 1;
  if (launches > 1) {
    const double more_threads = large["threads"] / small["threads"] / step.data;
    passes =
        std::pow(launches, std::clamp(std::log(more_threads) / std::log(more_launches), 0.0, 1.0));
  }
  whole.data *= passes;
  whole.work = std::max(whole.work, whole.data);

  KernelLoad grown{large.block};
  for (const auto& [name, later] : large.counts) {
    const double earlier = small.counts.contains(name) ? small.counts.at(name) : 0;
    double count = earlier * whole.of(name);
    // Proportion overstates a fixed cost, such as a capped grid's last steps. The line through both
    // calls overstates the idle threads of a ragged size. So the lower one is the better.
    if (passes == 1 && step.of(name) >= least_step) {
      const double slope = std::max(later - earlier, 0.0) / (step.of(name) - 1);
      count = std::min(count, earlier + slope * (whole.of(name) - 1));
    }
    grown.counts[name] = count;
  }
  grown.counts["launches"] = small["launches"] * launches;
  return grown;
}

}  // namespace

double KernelLoad::operator[](CounterName name) const {
  const auto found = counts.find(std::string(name.counter.name));
  return found == counts.end() ? 0 : found->second;
}

std::vector<KernelLoad> extrapolate(const CountedCall& smaller, const CountedCall& larger,
                                    const Work& target) {
  const Loads small = sum_by_kernel(smaller.launches);
  const Loads all_large = sum_by_kernel(larger.launches);
  std::vector<KernelLoad> loads;
  for (const auto& [symbol, large] : all_large) {
    const LaunchRecord& launch = *std::ranges::find(larger.launches, symbol, &LaunchRecord::symbol);
    const auto earlier = small.find(counterpart(launch, smaller, all_large));
    const bool in_both = earlier != small.end();
    const Work& first = in_both ? smaller.work : larger.work;
    loads.push_back(
        grow(in_both ? earlier->second : large, large, {first, larger.work}, {first, target}));
  }
  return loads;
}

}  // namespace pmpp
