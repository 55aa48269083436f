#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "grader/findings/finding.hpp"
#include "grader/simulator/device/launch.hpp"

namespace pmpp::simulator::races {

/// One bug makes many races. Where they differ in kind, the first in this list names the bug best.
enum class Mistake : std::uint8_t {
  missing_wait,
  check_then_set,
  unfenced_lock,
  lost_update_between_blocks,
  same_elements,
  colliding_stores,
  clear_by_other_block,
  clear_during_atomics,
  read_by_other_block,
  read_during_atomics,
  between_blocks,
  missing_fence,
  missing_barrier,
  missing_barrier_between_steps,
  lost_update,
  overwrite_before_barrier,
  in_place,
  unordered_stores,
  narrow_scope,
  lockstep,
  // Notes.
  repeated_work,
  plain_store_to_atomic,
  writer_side_fence,
  overwrite_after_flag,
  shuffle_as_barrier,
};

constexpr bool is_note(Mistake mistake) {
  return mistake >= Mistake::repeated_work;
}

struct Wording {
  std::string_view cause;
  bool blames_load;  // the finding is at the load's line, if there is a load; else at the store's
  std::string_view summary;  // {} is the variable
  std::string_view advice;
};

Wording wording_of(Mistake mistake);

/// "thread 37 of block (1, 2)", with as many coordinates as the launch uses.
std::string describe_thread(const Launch& launch, const Index3& block, const Index3& thread);
/// "`tile[3][5]`", or "byte 12" if the element has no name.
std::string describe_element(const std::string& element, std::uint64_t offset);
std::string capitalised(std::string sentence);

}  // namespace pmpp::simulator::races
