#pragma once

#include <string>
#include <vector>

#include "grader/findings/launch_record.hpp"

namespace pmpp {

/// Rows of text that show which sectors or banks one warp's request touches.
std::vector<std::string> draw_access(const AccessSample& sample);

}  // namespace pmpp
