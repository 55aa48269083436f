#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"

namespace pmpp {

/// Counter name to value. The names appear unchanged in JSON and in course.json's lesson checks.
using Counts = std::map<std::string, std::uint64_t>;

struct LineCounts {
  SourceLine where;
  Counts counts;
};

/// One warp's request, kept to be drawn.
struct AccessSample {
  SourceLine where;
  std::string space;     // global or shared
  std::string kind;      // load, store or atomic
  std::string variable;  // empty if it has no name
  unsigned size = 0;     // bytes per lane
  /// Per lane: its first byte, counted from a multiple of 128 bytes, or -1 if it took no part.
  std::vector<std::int64_t> positions;
  unsigned cost = 0;   // sectors or wavefronts
  unsigned ideal = 0;  // the fewest that would do
};

/// One kernel launch, as the simulator saw it.
struct LaunchRecord {
  std::string name;    // as the student wrote it, such as "reduce<256>"
  std::string symbol;  // as in the PTX
  Index3 grid{};
  Index3 block{};
  std::uint64_t shared_bytes = 0;  // static and dynamic, per block
  Counts counts;
  std::vector<LineCounts> lines;
  std::map<std::string, Counts> arguments;  // of `solve`, by name
  std::vector<AccessSample> samples;        // the most wasteful access to each space
};

}  // namespace pmpp
