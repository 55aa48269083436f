#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pmpp {

/// A time as a clock on the wall shows it, and that clock's distance from UTC if it was given.
struct Moment {
  std::int64_t wall_seconds = 0;
  std::optional<int> offset_seconds;
};

/// Reads a date as people and their programs spell it. A day alone means its last second. Throws a
/// UsageError if it is none, or could be either of two.
Moment parse_moment(std::string_view text);

/// How long after `deadline` it was. A time without a zone is read on the deadline's clock.
std::int64_t seconds_after(const Moment& deadline, const Moment& moment);

}  // namespace pmpp
