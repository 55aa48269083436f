#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"

namespace pmpp {

/// An error that an instructor lets pass, named as "race" or as "race lost-update".
using Waiver = std::string;

/// Right results from the GPU, but not in the way that the lesson teaches.
inline bool misses_technique(const Finding& finding) {
  return finding.kind == "lesson" && finding.cause != "host-work" && finding.cause != "library" &&
         finding.cause != "stage-on-cpu" && finding.cause != "through-host";
}

inline bool covers(const Waiver& waiver, const Finding& finding) {
  if (finding.kind == "lesson" && !misses_technique(finding)) return false;
  return waiver == finding.kind || waiver == finding.kind + ' ' + finding.cause;
}

/// Turns such errors into notes, and says whether there were any.
inline bool waive(std::vector<Finding>& findings, const std::vector<Waiver>& waivers) {
  bool any = false;
  for (Finding& finding : findings) {
    const auto covers_it = [&](const Waiver& waiver) { return covers(waiver, finding); };
    if (finding.severity != Severity::error || std::ranges::none_of(waivers, covers_it)) continue;
    finding.severity = Severity::note;
    any = true;
  }
  return any;
}

}  // namespace pmpp
