#pragma once

#include <string>

namespace pmpp {

/// Compares the time of one piece of code, on one job and GPU, with the best that this machine has
/// seen for that `key`. Returns a caution if the GPU has become much slower, else nothing. Unlike
/// the spread, this also shows throttling that is steady.
std::string notice_slowdown(const std::string& key, double seconds);

}  // namespace pmpp
