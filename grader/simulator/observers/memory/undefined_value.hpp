#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/observers/names/names.hpp"

namespace pmpp::simulator {

/// What has been written to an object so far, which tells why a part of it has not.
struct Writes {
  struct Writer {
    const Line* line;
    bool is_atomic;
  };
  std::vector<Writer> writers;  // in the order of their first writes
  std::uint64_t host_end = 0;   // how far the host's copies and fills reach
  SourceLine host_line;
  bool had_early_exits = false;  // shared: threads of a block that used it missed a barrier
};

/// A finding at the line where an undefined value was first read. `fate` completes "Garbage ...",
/// and `used_at` is where that happened.
Finding explain(const Origin& origin, const Writes& writes, const SourceLine& used_at,
                const std::string& fate, Names& names);

}  // namespace pmpp::simulator
