#pragma once

#include <mutex>

#include "grader/support/quota.hpp"

namespace pmpp {

/// One GPU among the checks of a class.
struct GpuShare {
  /// Bytes, for large cases.
  Quota room;
  /// Large copies at once. These fill the bus, and each further one would only keep a core busy.
  Quota uploads{4};
  /// Held through each call of `solve`, so that one student's kernels never slow another's.
  std::mutex turn;
};

}  // namespace pmpp
