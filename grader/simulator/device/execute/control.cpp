// Branch tables, calls, returns and exits.
#include <algorithm>

#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/undefined.hpp"
#include "grader/simulator/device/names.hpp"

namespace pmpp::simulator {
namespace {

constexpr unsigned max_call_depth = 2048;

/// The active lanes whose first source equals that of the first of them.
template <class T>
LaneMask lanes_like_the_first(Warp& warp, const Instruction& instruction, T& value) {
  if (warp.tracks_undefined) {
    report_undefined(warp, instruction, undefined_in(warp, instruction, instruction.sources[0]),
                     UndefinedUse::Kind::branch);
  }
  const T* values = warp.read<T>(instruction.sources[0]);
  value = values[first_lane(warp.active)];
  LaneMask alike = 0;
  for (const unsigned lane : EachLane{warp.active}) {
    if (values[lane] == value) alike |= lane_bit(lane);
  }
  return alike;
}

/// Keeps `chosen` in the path. The other lanes come back to the same instruction later.
void narrow_path(Warp& warp, Path& path, LaneMask chosen, const Instruction* join) {
  if (chosen == path.lanes) return;
  if (join != nullptr) path.join = warp.open_join(path, join);
  warp.park({path.next, path.frame, path.join, path.lanes & ~chosen});
  path.lanes = warp.active = chosen;
}

template <class T>
void copy_extent(const std::vector<T>& from, Extent source, std::vector<T>& to, Extent destination,
                 LaneMask lanes) {
  const std::size_t from_stride = from.size() / warp_size;
  const std::size_t to_stride = to.size() / warp_size;
  const std::size_t size = std::min(source.size, destination.size);
  const auto copy_each = [&](auto count) {
    for (const unsigned lane : EachLane{lanes}) {
      std::memcpy(&to[lane * to_stride + destination.offset],
                  &from[lane * from_stride + source.offset], count * sizeof(T));
    }
  };
  if (size == 4) return copy_each(std::integral_constant<std::size_t, 4>{});
  if (size == 8) return copy_each(std::integral_constant<std::size_t, 8>{});
  if (size != 0) copy_each(size);
}

void pass_values(const Frame& from, const std::vector<Extent>& sources, Frame& to,
                 const std::vector<Extent>& destinations, LaneMask lanes) {
  for (std::size_t i = 0; i < std::min(sources.size(), destinations.size()); ++i) {
    copy_extent(from.local, sources[i], to.local, destinations[i], lanes);
    if (from.local_shadow.empty()) continue;
    copy_extent(from.local_shadow, sources[i], to.local_shadow, destinations[i], lanes);
  }
}

Routine& routine_pointed_at(Warp& warp, Path& path) {
  const Instruction& call = *path.next;
  std::uint64_t address = 0;
  narrow_path(warp, path, lanes_like_the_first(warp, call, address), path.next + 1);
  const std::string_view symbol = warp.grid->device.function_at(address);
  if (symbol.empty()) {
    stop_crashed(
        call, warp,
        "The kernel called through a pointer that points at no device function. An address "
        "taken on the host, or an object with virtual functions made there, will not do.");
  }
  Routine* routine = warp.grid->program.find_routine(symbol);
  if (routine == nullptr || routine->source->is_kernel) {
    stop_unsupported(call, warp, "calling `" + function_name(symbol) + "` through a pointer");
  }
  return *routine;
}

void run_trap(const Instruction& instruction, Lanes& lanes) {
  stop_crashed(instruction, lanes, "The kernel stopped itself with a trap.");
}

void run_complaint(const Instruction& instruction, Lanes& lanes) {
  stop_unsupported(instruction, lanes,
                   warp_of(lanes).frame->routine->complaints[instruction.constant]);
}

void run_sleep(const Instruction& instruction, Lanes& lanes) {
  constexpr std::uint32_t longest_sleep = 1'000'000;  // in nanoseconds, by the PTX manual
  const std::uint32_t time =
      lanes.read<std::uint32_t>(instruction.sources[0])[first_lane(lanes.active)];
  warp_of(lanes).grid->device.clock += std::min(time, longest_sleep);
  ++warp_of(lanes).polls;
}

std::vector<Extent> call_values(const Decoder& decoder, std::size_t& index) {
  std::vector<Extent> extents;
  if (index >= decoder.operand_count() || decoder.operand(index).kind != ptx::Operand::Kind::list) {
    return extents;
  }
  for (const ptx::Operand& operand : decoder.operand(index++).elements) {
    const auto extent = decoder.function().frame_variable(operand.name);
    if (!extent) decoder.unsupported("an argument that is not a .param variable");
    extents.push_back(*extent);
  }
  return extents;
}

void decode_call(Decoder& decoder) {
  Routine& routine = decoder.function().routine();
  std::size_t index = 0;
  CallSite call{.results = call_values(decoder, index)};
  call.callee = routine.program->find_routine(decoder.operand(index).name);
  if (call.callee == nullptr) scalar_source(decoder, index, Type::u64);
  if (call.callee != nullptr && call.callee->source->is_kernel) decoder.unsupported();
  call.arguments = call_values(decoder, ++index);
  decoder.instruction.flow = Flow::call;
  decoder.instruction.constant = routine.calls.size();
  routine.calls.push_back(std::move(call));
}

void decode_indexed_branch(Decoder& decoder) {
  FunctionBuilder& function = decoder.function();
  scalar_source(decoder, 0, Type::u32);
  const ptx::Label& list = function.label(decoder.operand(1).name);
  std::vector<std::int32_t> table;
  table.reserve(list.targets.size());
  for (const std::string_view target : list.targets) {
    table.push_back(static_cast<std::int32_t>(function.label(target, list.scope).statement));
  }
  decoder.instruction.flow = Flow::indexed_branch;
  decoder.instruction.constant = function.routine().jump_tables.size();
  function.routine().jump_tables.push_back(std::move(table));
}

}  // namespace

void run_indexed_branch(Warp& warp, Path path) {
  const Instruction& instruction = *path.next;
  const std::int32_t join = instruction.options_as<Branch>().reconvergence;
  std::uint32_t index = 0;
  narrow_path(warp, path, lanes_like_the_first(warp, instruction, index),
              join == Branch::never ? nullptr : path.next + join);
  const std::vector<std::int32_t>& table = path.frame->routine->jump_tables[instruction.constant];
  if (index >= table.size()) stop_crashed(instruction, warp, "A jump went past its table.");
  path.next += table[index];
  if (table[index] <= 0) path.state = Path::State::looping;
  warp.resume(path);
}

void run_call(Warp& warp, Path path) {
  const Instruction& instruction = *path.next;
  Frame& caller = *path.frame;
  const CallSite& call = caller.routine->calls[instruction.constant];
  Routine& routine = call.callee != nullptr ? *call.callee : routine_pointed_at(warp, path);
  if (!routine.source->is_defined) {
    if (!run_builtin(warp, instruction, routine.source->name)) {
      stop_unsupported(instruction, warp, "calling `" + function_name(routine.source->name) + "`");
    }
    ++path.next;
    return warp.resume(path);
  }
  if (caller.depth == max_call_depth) {
    Finding finding = finding_about(warp, instruction, "crash", "stack-overflow",
                                    "The stack overflowed: calls are nested 2,048 deep.");
    finding.advice = "Does the recursion reach its base case?";
    throw Stop{Outcome::crashed, std::move(finding)};
  }
  Frame& frame = warp.grid->new_frame(routine, path.lanes);
  frame.caller = &caller;
  frame.call = &instruction;
  frame.students_line = instruction.line->is_students ? instruction.line : caller.students_line;
  frame.call_path = (caller.call_path + instruction.id + 1) * 0x9e3779b97f4a7c15;
  frame.depth = caller.depth + 1;
  frame.return_join = warp.open_join(path, path.next + 1);
  pass_values(caller, call.arguments, frame, routine.parameters, path.lanes);
  warp.park({routine.code.data(), &frame, frame.return_join, path.lanes});
}

void run_return(Warp& warp, const Path& path) {
  Frame& frame = *path.frame;
  Frame& caller = *frame.caller;
  pass_values(frame, frame.routine->results, caller,
              caller.routine->calls[frame.call->constant].results, path.lanes);
  warp.abandon_joins(path, frame.return_join);
  frame.lanes &= ~path.lanes;
  if (frame.lanes == 0) warp.grid->free_frame(frame);
  warp.resume({frame.call + 1, &caller, frame.return_join, path.lanes});
}

void run_exit(Warp& warp, const Path& path) {
  Grid& grid = *warp.grid;
  if (path.next->handler != nullptr) path.next->handler(*path.next, warp);
  if (grid.is_observed()) grid.raise(&Observer::threads_exit, warp.site(*path.next));
  ++grid.progress;
  warp.abandon_joins(path, no_join);
  for (Frame* frame = path.frame; frame != nullptr; frame = frame->caller) {
    frame->lanes &= ~path.lanes;
    if (frame->lanes == 0) grid.free_frame(*frame);
  }
  warp.alive &= ~path.lanes;
  if (warp.alive == 0) {
    warp.block->live_warps &= ~lane_bit(warp.number);
  } else {
    settle_collectives(warp);
  }
  if (warp.block->barriers_in_use != 0) settle_barriers(warp);
}

Instruction complain(std::size_t complaint) {
  return {.handler = run_complaint, .constant = complaint};
}

bool decode_control(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  const std::string_view opcode = decoder.opcode();
  if (opcode == "bra") {
    instruction.flow = Flow::branch;
    instruction.constant = decoder.function().label(decoder.operand(0).name).statement;
  } else if (opcode == "brx" && decoder.take("idx")) {
    decode_indexed_branch(decoder);
  } else if (opcode == "call") {
    decode_call(decoder);
  } else if (opcode == "ret") {
    instruction.flow = decoder.function().routine().source->is_kernel ? Flow::exit : Flow::leave;
  } else if (opcode == "exit") {
    instruction.flow = Flow::exit;
  } else if (opcode == "trap" || opcode == "brkpt") {
    instruction.flow = Flow::exit;
    instruction.handler = run_trap;
  } else if (opcode == "nanosleep") {
    decoder.take("u32");
    decoder.source(0, Type::u32);
    instruction.handler = run_sleep;
  } else {
    return false;
  }
  decoder.take("uni");
  return true;
}

}  // namespace pmpp::simulator
