#include "grader/simulator/device/execute/word_access.hpp"

#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {
namespace {

// Eight lanes at a time: groups of that size mostly touch one word, or eight words in a row.
constexpr unsigned group_size = 8;
constexpr unsigned groups = warp_size / group_size;
using Group [[gnu::vector_size(32), gnu::aligned(4)]] = std::uint32_t;

struct Words {
  std::uint32_t* memory = nullptr;
  alignas(32) PerLane<std::uint32_t> indices;
  bool are_uniform = false;      // within each group
  bool are_consecutive = false;  // likewise
};

bool is_zero(const Group& group) {
  std::array<std::uint64_t, 4> parts;
  std::memcpy(parts.data(), &group, sizeof(parts));
  return (parts[0] | parts[1] | parts[2] | parts[3]) == 0;
}

/// Turns byte offsets into indices of words. False unless the active lanes' are all valid.
bool check_offsets(Words& words, std::uint64_t bytes, LaneMask active) {
  if (bytes < 4) return false;
  const auto last = static_cast<std::uint32_t>(bytes / 4 - 1);
  constexpr Group steps{0, 1, 2, 3, 4, 5, 6, 7};
  Group invalid{};
  Group not_uniform{};
  Group not_consecutive{};
  for (unsigned group = 0; group < groups; ++group) {
    auto& indices = reinterpret_cast<Group&>(words.indices[group * group_size]);
    // A misaligned offset's low bits become high ones, which puts it out of range.
    Group rotated = indices >> 2 | indices << 30;
    if (active != all_lanes) rotated &= 0 - ((active >> (group * group_size) >> steps) & 1);
    invalid |= (last - rotated) | rotated;
    const Group distances = rotated - rotated[0];
    not_uniform |= distances;
    not_consecutive |= distances ^ steps;
    indices = rotated;
  }
  words.are_uniform = is_zero(not_uniform);
  words.are_consecutive = is_zero(not_consecutive);
  invalid >>= 31;
  return is_zero(invalid);
}

bool find_shared_words(const Instruction& instruction, Warp& warp, Words& words) {
  const std::uint32_t* bases = warp.read<std::uint32_t>(instruction.sources[0]);
  const auto offset = static_cast<std::uint32_t>(instruction.constant);
  const SharedSlot& slot =
      warp.grid->shared_slots[(bases[first_lane(warp.active)] + offset) >> warp.grid->shared_shift];
  const std::uint32_t shift = offset - slot.address;
  for (unsigned lane = 0; lane < warp_size; ++lane) words.indices[lane] = bases[lane] + shift;
  words.memory = reinterpret_cast<std::uint32_t*>(warp.block->shared.data() + slot.packed_offset);
  return slot.packed_offset % 4 == 0 && check_offsets(words, slot.size, warp.active);
}

bool find_global_words(const Instruction& instruction, Warp& warp, Words& words) {
  const Object* object = instruction.recent_object;
  if (object == nullptr || object->freed) return false;
  const std::uint64_t* bases = warp.read<std::uint64_t>(instruction.sources[0]);
  const std::uint64_t shift = instruction.constant - object->address;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint64_t offset = bases[lane] + shift;
    const std::uint32_t too_far = static_cast<std::uint32_t>(offset >> 32) != 0 ? UINT32_MAX : 0;
    words.indices[lane] = static_cast<std::uint32_t>(offset) | too_far;
  }
  words.memory = reinterpret_cast<std::uint32_t*>(object->data);
  return check_offsets(words, object->size, warp.active);
}

template <auto find_words>
void load_words(const Instruction& instruction, Lanes& lanes) {
  Words words;
  if (warp_of(lanes).is_watched || !find_words(instruction, warp_of(lanes), words)) {
    return run_load(instruction, lanes);
  }
  auto* values = reinterpret_cast<std::uint32_t*>(lanes.bytes(instruction.destinations[0]));
  const std::uint32_t* memory = words.memory;
  if (lanes.active == all_lanes && words.are_consecutive) {
    for (unsigned lane = 0; lane < warp_size; lane += group_size) {
      reinterpret_cast<Group&>(values[lane]) =
          reinterpret_cast<const Group&>(memory[words.indices[lane]]);
    }
  } else if (lanes.active == all_lanes && words.are_uniform) {
    for (unsigned lane = 0; lane < warp_size; lane += group_size) {
      reinterpret_cast<Group&>(values[lane]) = Group{} + memory[words.indices[lane]];
    }
  } else {
    for (const unsigned lane : EachLane{lanes.active}) values[lane] = memory[words.indices[lane]];
  }
}

template <auto find_words>
void store_words(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  Words words;
  if (warp.is_watched || !find_words(instruction, warp, words))
    return run_store(instruction, lanes);
  const std::uint32_t* values = lanes.read<std::uint32_t>(instruction.sources[1]);
  std::uint32_t* memory = words.memory;
  if (lanes.active == all_lanes && words.are_consecutive) {
    for (unsigned lane = 0; lane < warp_size; lane += group_size) {
      reinterpret_cast<Group&>(memory[words.indices[lane]]) =
          reinterpret_cast<const Group&>(values[lane]);
    }
  } else {
    for (const unsigned lane : EachLane{lanes.active}) memory[words.indices[lane]] = values[lane];
  }
  ++warp.grid->progress;
  warp.polls = 0;
}

}  // namespace

Handler word_access(AccessKind kind, bool is_shared) {
  if (kind == AccessKind::load) {
    return is_shared ? fastest<load_words<find_shared_words>>()
                     : fastest<load_words<find_global_words>>();
  }
  return is_shared ? fastest<store_words<find_shared_words>>()
                   : fastest<store_words<find_global_words>>();
}

}  // namespace pmpp::simulator
