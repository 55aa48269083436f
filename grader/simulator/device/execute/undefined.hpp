#pragma once

#include "grader/simulator/device/execute/warp.hpp"

// Following undefined values through registers. Use these only if Warp::tracks_undefined.
namespace pmpp::simulator {

/// Names the place where one lane read something undefined.
OriginId origin_at(Warp& warp, const Instruction& instruction, unsigned lane, Origin details = {});

/// Names the place where one lane read the register at `offset`, which was never set.
OriginId origin_of_register(Warp& warp, const Instruction& instruction, unsigned lane,
                            std::uint32_t offset);

/// What an instruction makes of the undefined register at `offset`.
Undefined read_undefined(Warp& warp, const Instruction& instruction, Undefined state,
                         std::uint32_t offset);

/// The active lanes in which an operand is undefined.
inline Undefined undefined_in(Warp& warp, const Instruction& instruction, const Operand& operand) {
  if (operand.bank != Operand::registers) return {};
  Undefined state = warp.frame->undefined[operand.offset / sizeof(Slot)];
  state.lanes &= warp.active;
  return state.lanes == 0 ? state : read_undefined(warp, instruction, state, operand.offset);
}

/// Sets the state of a destination's active lanes.
inline void set_undefined(Warp& warp, const Operand& operand, Undefined value) {
  Undefined& state = warp.frame->undefined[operand.offset / sizeof(Slot)];
  value.lanes &= warp.active;
  state.lanes = (state.lanes & ~warp.active) | value.lanes;
  if (value.lanes != 0) state = {state.lanes, value.origin, value.is_masked};
}

/// Both at once, with the first one's origin.
inline Undefined operator|(Undefined a, Undefined b) {
  return {a.lanes | b.lanes, a.lanes != 0 ? a.origin : b.origin};
}

/// Gives an instruction's destinations the state that its sources imply. Call it before the
/// handler.
void propagate_undefined(Warp& warp, const Instruction& instruction);

/// Raises an event for the lanes of `value`, if there are any.
void report_undefined(Warp& warp, const Instruction& instruction, Undefined value,
                      UndefinedUse::Kind kind, const Object* object = nullptr);

}  // namespace pmpp::simulator
