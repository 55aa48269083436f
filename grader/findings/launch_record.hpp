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

/// One kernel launch, as the simulator saw it.
struct LaunchRecord {
  std::string name;    // as the student wrote it, such as "reduce<256>"
  std::string symbol;  // as in the PTX
  Index3 grid{};
  Index3 block{};
  std::uint64_t shared_bytes = 0;  // static and dynamic, per block
  Counts counts;
  std::vector<LineCounts> lines;
};

}  // namespace pmpp
