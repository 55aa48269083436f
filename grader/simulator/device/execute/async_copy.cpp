// cp.async. Its source is read when it is issued, and the data arrives only when the thread waits.
#include <algorithm>
#include <utility>

#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/simulator/device/execute/access.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::size_t max_pending_copies = 256;  // then the oldest arrives unasked

void arrive(Warp& warp, PendingCopy& copy, LaneMask lanes) {
  if (lanes == 0) return;
  const LaneMask active = std::exchange(warp.active, lanes);
  Request request(warp, *copy.instruction, AccessKind::store,
                  copy.instruction->options_as<AccessOptions>());
  request.addresses = copy.addresses;
  request.is_async = true;
  request.line = copy.line;
  request.store(copy.values);
  copy.lanes &= ~lanes;
  warp.active = active;
}

void load_source(Warp& warp, const Instruction& instruction, AccessOptions options, LaneMask lanes,
                 std::uint64_t offset, Transfer& values) {
  if (lanes == 0) return;
  options.space = Space::global;
  const LaneMask active = std::exchange(warp.active, lanes);
  Request request(warp, instruction, AccessKind::load, options);
  request.aim(instruction.sources[1], offset);
  request.is_async = true;
  request.load(values);
  warp.active = active;
}

/// The sources are the two addresses, the first one's offset, and how many bytes to read (the rest
/// are zeros) or a predicate that says to read none.
void issue_copy(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  if (warp.pending_copies.size() == max_pending_copies) {
    arrive(warp, warp.pending_copies.front(), warp.pending_copies.front().lanes);
    warp.pending_copies.erase(warp.pending_copies.begin());
  }
  Request destination(warp, instruction, AccessKind::store, options);
  destination.aim(instruction.sources[0], *lanes.read<std::uint64_t>(instruction.sources[2]));
  PendingCopy copy{
      &instruction, warp.site(instruction).line, 0, destination.addresses, warp.copy_groups, {}};

  const Operand& limit = instruction.sources[3];
  const auto bytes_of = [&](unsigned lane) {
    if (limit.lane_bytes != 0)
      return std::min(lanes.read<std::uint32_t>(limit)[lane], options.size());
    return has_lane(lanes.read_predicate(limit), lane) ? 0 : options.size();
  };
  LaneMask whole = 0;
  for (const unsigned lane : EachLane{warp.active}) {
    if (bytes_of(lane) == options.size()) whole |= lane_bit(lane);
  }
  load_source(warp, instruction, options, whole, instruction.constant, copy.values);
  for (const unsigned lane : EachLane{warp.active & ~whole}) {
    for (unsigned i = 0; i < bytes_of(lane); ++i) {
      Transfer byte;
      load_source(warp, instruction, {.element_bytes = 1}, lane_bit(lane), instruction.constant + i,
                  byte);
      copy.values.bytes[lane * options.size() + i] = byte.bytes[lane];
    }
  }
  for (destination.is_async = true; destination.next_part();) {
    copy.lanes |= destination.part.lanes;
    warp.grid->raise(&Observer::async_store_issued, destination.event());
  }
  warp.pending_copies.push_back(copy);
}

void commit_group(const Instruction& /*instruction*/, Lanes& lanes) {
  for (const unsigned lane : EachLane{lanes.active}) ++warp_of(lanes).copy_groups[lane];
}

/// Waits for all but each active lane's newest `pending` groups.
void wait_for_groups(Warp& warp, std::uint64_t pending) {
  for (PendingCopy& copy : warp.pending_copies) {
    LaneMask due = 0;
    for (const unsigned lane : EachLane{copy.lanes & warp.active}) {
      if (warp.copy_groups[lane] - copy.groups[lane] > pending) due |= lane_bit(lane);
    }
    arrive(warp, copy, due);
  }
  std::erase_if(warp.pending_copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

void wait_group(const Instruction& instruction, Lanes& lanes) {
  wait_for_groups(warp_of(lanes), instruction.constant);
}

void wait_all(const Instruction& /*instruction*/, Lanes& lanes) {
  finish_copies(warp_of(lanes));
}

void decode_copy(Decoder& decoder) {
  const bool has_policy = decoder.has("L2::cache_hint");
  AccessOptions options = take_access_options(decoder, Order::weak);
  const std::uint64_t size = decoder.operand(2).value;
  if (options.space != Space::shared || decoder.take_space() != Space::global ||
      (size != 4 && size != 8 && size != 16)) {
    decoder.unsupported();
  }
  options.elements = static_cast<std::uint8_t>(size / 4);
  take_address(decoder, 0, Space::shared);
  const std::uint64_t destination_offset = std::exchange(decoder.instruction.constant, 0);
  take_address(decoder, 1, Space::global);
  decoder.literal_source(destination_offset, Type::u64);
  if (decoder.operand_count() > (has_policy ? 4U : 3U)) {
    const bool is_predicate =
        decoder.function().register_type(decoder.operand(3).name) == Type::pred;
    decoder.source(3, is_predicate ? Type::pred : Type::u32);
  } else {
    decoder.literal_source(size, Type::u32);
  }
  decoder.instruction.set_options(options);
  decoder.instruction.handler = issue_copy;
}

}  // namespace

void finish_copies(Warp& warp) {
  for (PendingCopy& copy : warp.pending_copies) arrive(warp, copy, copy.lanes & warp.active);
  std::erase_if(warp.pending_copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

bool decode_async_copy(Decoder& decoder) {
  if (decoder.opcode() != "cp" || !decoder.take("async")) return false;
  decoder.instruction.propagation = Propagation::own;
  if (decoder.take("commit_group")) {
    decoder.instruction.handler = commit_group;
  } else if (decoder.take("wait_group")) {
    decoder.instruction.constant = decoder.operand(0).value;
    decoder.instruction.handler = wait_group;
  } else if (decoder.take("wait_all")) {
    decoder.instruction.handler = wait_all;
  } else if (decoder.take_one_of({"ca", "cg"})) {
    decode_copy(decoder);
  } else {
    decoder.unsupported();
  }
  return true;
}

}  // namespace pmpp::simulator
