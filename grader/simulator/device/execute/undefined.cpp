#include "grader/simulator/device/execute/undefined.hpp"

#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {
namespace {

/// The lanes in which an operand is zero or false.
LaneMask zeros_in(const Warp& warp, const Operand& operand) {
  if (operand.lane_bytes == 0) return ~warp.read_predicate(operand);
  LaneMask zeros = 0;
  for (const unsigned lane : EachLane{warp.active}) {
    const std::uint64_t value = operand.lane_bytes == 8 ? warp.read<std::uint64_t>(operand)[lane]
                                                        : warp.read<std::uint32_t>(operand)[lane];
    if (value == 0) zeros |= lane_bit(lane);
  }
  return zeros;
}

/// The lanes whose result does not depend on the undefined sources.
LaneMask lanes_decided(Warp& warp, const Instruction& instruction) {
  const Operand* sources = instruction.sources;
  const auto defined = [&](unsigned i) {
    return ~undefined_in(warp, instruction, sources[i]).lanes;
  };
  LaneMask decided = 0;
  if (instruction.propagation == Propagation::select && instruction.source_count == 3) {
    const LaneMask first = warp.read_predicate(sources[2]);
    return defined(2) & ((first & defined(0)) | (~first & defined(1)));
  }
  if (instruction.propagation == Propagation::product) {
    decided = (defined(0) & zeros_in(warp, sources[0])) | (defined(1) & zeros_in(warp, sources[1]));
    return instruction.source_count == 3 ? decided & defined(2) : decided;
  }
  for (unsigned i = 0; i < instruction.source_count; ++i) {
    if (instruction.propagation == Propagation::conjunction) {
      decided |= defined(i) & zeros_in(warp, sources[i]);
    } else if (instruction.propagation == Propagation::disjunction) {
      decided |= defined(i) & ~zeros_in(warp, sources[i]);
    } else if (instruction.propagation == Propagation::all) {
      if (sources[i].bank == Operand::registers) decided |= defined(i);
    }
  }
  return decided;
}

}  // namespace

OriginId origin_at(Warp& warp, const Instruction& instruction, unsigned lane, Origin details) {
  DeviceState& device = warp.grid->device;
  details.line = warp.site(instruction).line;
  // A function of the toolkit has many callers, so its instructions alone do not name a place.
  const std::uint64_t object = details.object != nullptr ? details.object->id + 1 : 0;
  const std::uint64_t key = object << 40 ^ std::uint64_t{details.line->id} << 24 ^ instruction.id;
  if (const auto known = device.origin_ids.find(key); known != device.origin_ids.end()) {
    return known->second;
  }
  if (device.origins.size() > UINT16_MAX) return never_written;
  details.block = warp.block->id.index;
  details.thread = thread_index(warp.grid->launch.block, warp.number * warp_size + lane);
  details.function = warp.frame->routine->source;
  details.kernel = warp.grid->launch.kernel;
  device.origins.push_back(details);
  return device.origin_ids[key] = static_cast<OriginId>(device.origins.size() - 1);
}

OriginId origin_of_register(Warp& warp, const Instruction& instruction, unsigned lane,
                            std::uint32_t offset) {
  return origin_at(warp, instruction, lane,
                   {.register_name = warp.frame->routine->register_names[offset / sizeof(Slot)],
                    .is_only_moved = true});
}

Undefined read_undefined(Warp& warp, const Instruction& instruction, Undefined state,
                         std::uint32_t offset) {
  const std::string_view mnemonic = instruction.mnemonic;
  // Setting a bit-field masks its word, merges the new bits if there are any, and stores it.
  const bool is_stored = mnemonic.starts_with("st.") && offset != instruction.sources[0].offset;
  if (state.is_masked && (is_stored || mnemonic.starts_with("or."))) return {};
  const unsigned lane = first_lane(state.lanes);
  if (state.origin == never_written)
    state.origin = origin_of_register(warp, instruction, lane, offset);
  // Where paths meet, the compiler adds moves that belong to no use of the variable.
  Origin& origin = warp.grid->device.origins[state.origin];
  if (origin.is_only_moved && !mnemonic.starts_with("mov.")) {
    origin.is_only_moved = false;
    origin.line = warp.site(instruction).line;
    origin.block = warp.block->id.index;
    origin.thread = thread_index(warp.grid->launch.block, warp.number * warp_size + lane);
  }
  return state;
}

void propagate_undefined(Warp& warp, const Instruction& instruction) {
  Undefined result;
  for (unsigned i = 0; i < instruction.source_count; ++i) {
    result = result | undefined_in(warp, instruction, instruction.sources[i]);
  }
  if (result.lanes != 0 && instruction.propagation != Propagation::any) {
    result.lanes &= ~lanes_decided(warp, instruction);
    result.is_masked = instruction.propagation == Propagation::conjunction &&
                       instruction.sources[0].lane_bytes != 0;
    if (instruction.propagation == Propagation::select && instruction.source_count == 3) {
      // The origin must be that of a source that was chosen.
      const Undefined second = undefined_in(warp, instruction, instruction.sources[1]);
      if ((second.lanes & ~warp.read_predicate(instruction.sources[2])) != 0) {
        result.origin = second.origin;
      }
    }
  }
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    set_undefined(warp, instruction.destinations[i], result);
  }
}

void report_undefined(Warp& warp, const Instruction& instruction, Undefined value,
                      UndefinedUse::Kind kind, const Object* object) {
  if (value.lanes == 0) return;
  // A library applies the student's operator to padding too, and then drops the result.
  for (const Frame* frame = warp.frame; frame->depth > 0; frame = frame->caller) {
    if (kind == UndefinedUse::Kind::branch && frame->call->is_library) return;
  }
  UndefinedUse use{warp.site(instruction), kind, value.origin, object};
  use.site.lanes = value.lanes;
  warp.grid->raise(&Observer::undefined_use, use);
}

}  // namespace pmpp::simulator
