#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/estimate/occupancy.hpp"
#include "grader/findings/counters.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp {

/// The launches of one simulated call.
struct CountedCall {
  Work work;
  std::vector<LaunchRecord> launches;
};

/// All the launches of one kernel in one call.
struct KernelLoad {
  BlockNeeds block;
  std::map<std::string, double> counts;

  double operator[](CounterName name) const;
};

/// What each kernel would count in a call that does `target` work. `smaller` shows what each unit
/// of work costs. `larger`, which may be the same call, shows what does not grow with it.
std::vector<KernelLoad> extrapolate(const CountedCall& smaller, const CountedCall& larger,
                                    const Work& target);

}  // namespace pmpp
