// The _sync operations of a warp. Each waits for the live lanes in its mask, which may reach an
// operation of the same kind on another branch.
#include <algorithm>
#include <span>

#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/undefined.hpp"

namespace pmpp::simulator {
namespace {

// clang-format off
enum class Operation : std::uint8_t {
  sync,
  shuffle_up, shuffle_down, shuffle_butterfly, shuffle_index,
  vote_all, vote_any, vote_uniform, ballot,
  match_any, match_all,
  add, min, max, bit_and, bit_or, bit_xor,
};
// clang-format on

/// The sources are the mask, then the value, then a shuffle's lane and bounds.
struct CollectiveOptions {
  Operation operation = Operation::sync;
  bool is_signed = false;
};

Operation nth_after(Operation first, unsigned n) {
  return static_cast<Operation>(static_cast<unsigned>(first) + n);
}

Collective kind_of(Operation operation) {
  if (operation == Operation::sync) return Collective::sync;
  if (operation <= Operation::shuffle_index) return Collective::shuffle;
  if (operation <= Operation::ballot) return Collective::vote;
  return operation <= Operation::match_all ? Collective::match : Collective::reduce;
}

/// The operands and results of the lanes that meet.
struct Meeting {
  CollectiveOptions options;
  LaneMask lanes = 0;
  PerLane<LaneMask> masks{};
  PerLane<std::uint64_t> values{};
  PerLane<std::uint32_t> shuffle_lanes{};
  PerLane<std::uint32_t> shuffle_bounds{};
  Undefined undefined;

  PerLane<std::uint32_t> results{};
  LaneMask predicates = 0;
  LaneMask undefined_results = 0;
  LaneMask absent_sources = 0;
};

void bring_operands(Warp& warp, const Path& path, Meeting& meeting) {
  const Instruction& instruction = *path.next;
  const Operand* sources = instruction.sources;
  warp.enter(*path.frame, path.lanes);
  meeting.lanes |= path.lanes;
  merge_lanes(meeting.masks.data(), warp.bytes(sources[0]), path.lanes, 4);
  if (instruction.source_count == 1) return;
  if (sources[1].lane_bytes == 8) {
    merge_lanes(meeting.values.data(), warp.bytes(sources[1]), path.lanes, 8);
  } else if (sources[1].lane_bytes == 4) {
    const std::uint32_t* values = warp.read<std::uint32_t>(sources[1]);
    for (const unsigned lane : EachLane{path.lanes}) meeting.values[lane] = values[lane];
  } else {
    const LaneMask votes = warp.read_predicate(sources[1]);
    for (const unsigned lane : EachLane{path.lanes}) meeting.values[lane] = votes >> lane & 1;
  }
  if (instruction.source_count == 4) {
    merge_lanes(meeting.shuffle_lanes.data(), warp.bytes(sources[2]), path.lanes, 4);
    merge_lanes(meeting.shuffle_bounds.data(), warp.bytes(sources[3]), path.lanes, 4);
  }
  if (warp.tracks_undefined) {
    meeting.undefined = meeting.undefined | undefined_in(warp, instruction, sources[1]);
  }
}

void shuffle(Meeting& meeting) {
  const Operation operation = meeting.options.operation;
  for (const unsigned lane : EachLane{meeting.lanes}) {
    const auto self = static_cast<int>(lane);
    const auto given = static_cast<int>(meeting.shuffle_lanes[lane] % warp_size);
    const auto clamp = static_cast<int>(meeting.shuffle_bounds[lane] % warp_size);
    const auto segment = static_cast<int>((meeting.shuffle_bounds[lane] >> 8) % warp_size);
    const int bound = (self & segment) | (clamp & ~segment);
    const int wanted = operation == Operation::shuffle_up     ? self - given
                       : operation == Operation::shuffle_down ? self + given
                       : operation == Operation::shuffle_index
                           ? (self & segment) | (given & ~segment)
                           : self ^ given;
    const bool in_range = operation == Operation::shuffle_up ? wanted >= bound : wanted <= bound;
    const unsigned source = in_range ? wanted : lane;
    meeting.results[lane] = static_cast<std::uint32_t>(meeting.values[source]);
    meeting.predicates |= LaneMask{in_range} << lane;
    meeting.undefined_results |= (meeting.undefined.lanes >> source & 1) << lane;
    meeting.absent_sources |= (~meeting.lanes >> source & 1) << lane;
  }
}

std::uint32_t combine(const CollectiveOptions& options, std::uint32_t a, std::uint32_t b) {
  const bool is_less =
      options.is_signed ? static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b) : a < b;
  switch (options.operation) {
    case Operation::add:
      return a + b;
    case Operation::min:
      return is_less ? a : b;
    case Operation::max:
      return is_less ? b : a;
    case Operation::bit_and:
      return a & b;
    case Operation::bit_or:
      return a | b;
    default:
      return a ^ b;
  }
}

LaneMask lanes_holding(const Meeting& meeting, LaneMask group, std::uint64_t value) {
  LaneMask found = 0;
  for (const unsigned lane : EachLane{group}) {
    found |= LaneMask{meeting.values[lane] == value} << lane;
  }
  return found;
}

/// Votes, matches and reductions, for lanes that gave one mask.
void agree(Meeting& meeting, LaneMask group) {
  const Operation operation = meeting.options.operation;
  const unsigned first = first_lane(group);
  const LaneMask members = (meeting.masks[first] & meeting.lanes) | lane_bit(first);
  const bool is_unanimous = lanes_holding(meeting, members, meeting.values[first]) == members;
  auto result = static_cast<std::uint32_t>(meeting.values[first]);
  bool predicate = is_unanimous;
  if (kind_of(operation) == Collective::vote) {
    result = lanes_holding(meeting, members, 1);
    if (operation == Operation::vote_all) predicate = result == members;
    if (operation == Operation::vote_any) predicate = result != 0;
  } else if (operation == Operation::match_all) {
    result = is_unanimous ? members : 0;
  } else if (operation != Operation::match_any) {
    for (const unsigned lane : EachLane{members & ~lane_bit(first)}) {
      result = combine(meeting.options, result, static_cast<std::uint32_t>(meeting.values[lane]));
    }
  }
  for (const unsigned lane : EachLane{group}) {
    meeting.results[lane] = operation == Operation::match_any
                                ? lanes_holding(meeting, members, meeting.values[lane])
                                : result;
  }
  if (predicate) meeting.predicates |= group;
  // Programs pick single bits out of a ballot or match, so those spoil only their own lanes.
  const LaneMask undefined = meeting.undefined.lanes & members;
  const bool has_bits = operation == Operation::ballot || operation == Operation::match_any;
  meeting.undefined_results |= has_bits || undefined == 0 ? undefined : group;
}

void take_results(Warp& warp, const Path& path, const Meeting& meeting) {
  const Instruction& instruction = *path.next;
  warp.enter(*path.frame, path.lanes);
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    const Operand& destination = instruction.destinations[i];
    if (destination.lane_bytes == 0) {
      warp.write_predicate(destination, meeting.predicates);
    } else {
      warp.write<std::uint32_t>(destination, meeting.results);
    }
    if (!warp.tracks_undefined) continue;
    Undefined undefined{i == 0 ? meeting.undefined_results : 0, meeting.undefined.origin};
    if (const LaneMask absent = meeting.absent_sources & path.lanes; absent != 0 && i == 0) {
      undefined = undefined | Undefined{absent, origin_at(warp, instruction, first_lane(absent),
                                                          {.is_absent_lane = true})};
    }
    set_undefined(warp, destination, undefined);
  }
}

LaneMask lanes_with_mask(const LaneMask* masks, LaneMask mask) {
  LaneMask found = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    found |= masks[lane] == mask ? lane_bits[lane] : 0;
  return found;
}

void meet(Warp& warp, std::span<const Path> paths) {
  Meeting meeting{paths[0].next->options_as<CollectiveOptions>()};
  const Collective kind = kind_of(meeting.options.operation);
  if (kind == Collective::sync && !warp.grid->is_observed()) return;
  for (const Path& path : paths) bring_operands(warp, path, meeting);
  if (kind == Collective::shuffle) shuffle(meeting);
  for (LaneMask rest = meeting.lanes; rest != 0;) {
    const LaneMask mask = meeting.masks[first_lane(rest)];
    const LaneMask group = lanes_with_mask(meeting.masks.data(), mask) & rest;
    rest &= ~group;
    if (kind != Collective::sync && kind != Collective::shuffle) agree(meeting, group);
    if (!warp.grid->is_observed()) continue;
    const Path& path = *std::ranges::find_if(paths, [&](const Path& p) { return p.lanes & group; });
    warp.enter(*path.frame, group);
    warp.grid->raise(&Observer::warp_sync, WarpSync{warp.site(*path.next), kind, mask,
                                                    group & ~mask, meeting.absent_sources & group});
  }
  for (const Path& path : paths) take_results(warp, path, meeting);
}

const LaneMask* masks_of(Warp& warp, const Path& path) {
  warp.enter(*path.frame, path.lanes);
  return warp.read<LaneMask>(path.next->sources[0]);
}

/// Completes the operation that the lanes with `mask` wait at, if all that it names are there.
bool try_to_meet(Warp& warp, std::uint64_t options, LaneMask mask) {
  std::vector<Path> parts;
  LaneMask present = 0;
  for (const Path& path : warp.paths) {
    if (path.state != Path::State::at_collective || path.next->options != options) continue;
    const LaneMask lanes = lanes_with_mask(masks_of(warp, path), mask) & path.lanes;
    if (lanes != 0) parts.push_back({path.next, path.frame, path.join, lanes});
    present |= lanes;
  }
  if ((mask & warp.alive & ~present) != 0) return false;
  meet(warp, parts);
  std::erase_if(warp.paths, [&](Path& path) { return (path.lanes &= ~present) == 0; });
  for (Path& part : parts) {
    ++part.next;
    warp.resume(part);
  }
  return true;
}

bool complete_one_collective(Warp& warp) {
  for (const Path path : warp.paths) {
    if (path.state != Path::State::at_collective) continue;
    const LaneMask* masks = masks_of(warp, path);
    for (LaneMask rest = path.lanes; rest != 0;) {
      const LaneMask mask = masks[first_lane(rest)];
      if (try_to_meet(warp, path.next->options, mask)) return true;
      rest &= ~lanes_with_mask(masks, mask);
    }
  }
  return false;
}

void run_active_mask(const Instruction& instruction, Lanes& lanes) {
  PerLane<LaneMask> masks;
  masks.fill(lanes.active);
  lanes.write<LaneMask>(instruction.destinations[0], masks);
}

/// d, or d|p.
void decode_results(Decoder& decoder, Type type) {
  const ptx::Operand& results = decoder.operand(0);
  const bool is_pair = results.kind == ptx::Operand::Kind::pair;
  decoder.destination(is_pair ? results.elements[0] : results, type);
  if (is_pair) decoder.destination(results.elements[1], Type::pred);
}

Operation take_operation(Decoder& decoder, Operation first,
                         std::initializer_list<std::string_view> names) {
  const auto place = decoder.take_one_of(names);
  if (!place) decoder.unsupported();
  return nth_after(first, *place);
}

}  // namespace

bool run_collective(Warp& warp, Path path) {
  const LaneMask* masks = warp.read<LaneMask>(path.next->sources[0]);
  LaneMask named = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    named |= (path.lanes & lane_bits[lane]) != 0 ? masks[lane] : 0;
  }
  if ((named & warp.alive & ~path.lanes) == 0) {
    meet(warp, {&path, 1});
    return true;
  }
  path.state = Path::State::at_collective;
  warp.park(path);
  settle_collectives(warp);
  return false;
}

void settle_collectives(Warp& warp) {
  while (complete_one_collective(warp)) {
  }
}

bool decode_collective(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "activemask") {
    decoder.take("b32");
    decoder.destination(0, Type::b32);
    decoder.instruction.handler = run_active_mask;
    return true;
  }
  CollectiveOptions options;
  if (opcode == "shfl") {
    options.operation =
        take_operation(decoder, Operation::shuffle_up, {"up", "down", "bfly", "idx"});
  } else if (opcode == "vote") {
    options.operation =
        take_operation(decoder, Operation::vote_all, {"all", "any", "uni", "ballot"});
  } else if (opcode == "match") {
    options.operation = take_operation(decoder, Operation::match_any, {"any", "all"});
  } else if (opcode == "redux") {
    options.operation =
        take_operation(decoder, Operation::add, {"add", "min", "max", "and", "or", "xor"});
  } else if (opcode != "bar" || !decoder.take("warp")) {
    return false;
  }
  if (!decoder.take("sync")) decoder.unsupported("it has no mask");
  const Collective kind = kind_of(options.operation);
  scalar_source(decoder,
                kind == Collective::sync      ? 0
                : kind == Collective::shuffle ? 4
                                              : 2,
                Type::b32);
  if (kind != Collective::sync) {
    const Type type = decoder.take_type();
    if (is_float(type)) decoder.unsupported();
    options.is_signed = is_signed(type);
    decode_results(decoder, type == Type::pred ? Type::pred : Type::b32);
    scalar_source(decoder, 1, kind == Collective::vote ? Type::pred : type);
  }
  if (kind == Collective::shuffle) {
    scalar_source(decoder, 2, Type::b32);
    scalar_source(decoder, 3, Type::b32);
  }
  decoder.instruction.flow = Flow::collective;
  decoder.instruction.set_options(options);
  return true;
}

}  // namespace pmpp::simulator
