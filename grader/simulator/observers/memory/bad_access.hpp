#pragma once

#include <cstdint>

#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/observers/names/names.hpp"

namespace pmpp::simulator {

/// All that one line did wrong to one object in one launch.
struct BadAccess {
  const Line* line = nullptr;
  const Object* object = nullptr;
  AccessProblem problem = AccessProblem::no_object;

  // One example: the lowest-numbered thread's first, so that the order of blocks does not matter.
  Finding place{};
  std::uint64_t block_number = UINT64_MAX;
  unsigned thread_number = 0;
  AccessKind kind = AccessKind::load;
  std::uint32_t size = 0;
  std::uint64_t address = 0;
  std::int64_t offset = 0;

  // The pattern, which tells one mistake from another.
  std::int64_t highest_end = INT64_MIN;
  bool in_inner_block = false;  // one that is the last in none of the grid's dimensions
  bool by_last_thread = false;  // of the whole grid
  bool has_undefined_address = false;
};

/// Says what happened and which mistake most likely lies behind it.
Finding explain(const BadAccess& access, const Launch& launch, Names& names);

}  // namespace pmpp::simulator
