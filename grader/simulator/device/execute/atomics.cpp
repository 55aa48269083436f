#include "grader/simulator/device/execute/atomics.hpp"

#include <algorithm>
#include <utility>

#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/undefined.hpp"
#include "grader/simulator/instructions/float_format.hpp"

namespace pmpp::simulator {
namespace {

std::uint64_t add_floats(std::uint64_t a, std::uint64_t b, Type type, Space space) {
  if (type == Type::f64) {
    const auto x = std::bit_cast<double>(a);
    const auto y = std::bit_cast<double>(b);
    return std::bit_cast<std::uint64_t>(with_gpu_nan(x + y, x, y));
  }
  // Only single precision in global memory flushes subnormal numbers.
  const bool flush = type == Type::f32 && space == Space::global;
  const auto add = [&](std::uint64_t x, std::uint64_t y) {
    return narrow(widen(x, type, flush) + widen(y, type, flush), type, Rounding::nearest, flush);
  };
  return is_pair(type) ? add(a, b) | add(a >> 16, b >> 16) << 16 : add(a, b);
}

bool is_less(std::uint64_t a, std::uint64_t b, Type type) {
  if (type == Type::s32) return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
  return type == Type::s64 ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
}

std::uint64_t apply(const AccessOptions& options, Space space, std::uint64_t found, std::uint64_t b,
                    std::uint64_t c) {
  switch (options.operation) {
    case AtomicOperation::add:
      return is_float(options.type) ? add_floats(found, b, options.type, space) : found + b;
    case AtomicOperation::min:
      return is_less(b, found, options.type) ? b : found;
    case AtomicOperation::max:
      return is_less(found, b, options.type) ? b : found;
    case AtomicOperation::inc:
      return found >= b ? 0 : found + 1;
    case AtomicOperation::dec:
      return found == 0 || found > b ? b : found - 1;
    case AtomicOperation::and_:
      return found & b;
    case AtomicOperation::or_:
      return found | b;
    case AtomicOperation::xor_:
      return found ^ b;
    case AtomicOperation::cas:
      return found == b ? c : found;
    default:
      return b;
  }
}

std::uint64_t low_bytes(std::uint64_t value, unsigned count) {
  return value & UINT64_MAX >> (64 - 8 * count);
}

std::uint64_t read_value(const std::byte* place, unsigned size) {
  std::uint64_t value = 0;
  size == 4 ? std::memcpy(&value, place, 4) : std::memcpy(&value, place, size);
  return value;
}

/// Moves definedness between one lane and the location that it updates.
void update_shadow(Warp& warp, const Instruction& instruction, const Part& part, unsigned lane,
                   const AccessOptions& options, Undefined brought, Undefined& found) {
  OriginId* shadow = part.region.shadow + part.index(lane);
  OriginId state = defined_value;
  if (*shadow != defined_value && std::count(shadow, shadow + options.size(), defined_value) == 0) {
    state = *shadow != never_written ? *shadow
                                     : origin_at(warp, instruction, lane,
                                                 {.object = part.region.object,
                                                  .offset = part.offsets[lane],
                                                  .size = options.size()});
    found = found | Undefined{lane_bit(lane), state};
  }
  if (options.operation == AtomicOperation::exch) state = defined_value;
  if (state == defined_value && has_lane(brought.lanes, lane)) state = brought.origin;
  std::fill_n(shadow, options.size(), state);
}

void run_atomic(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  const Operand& second = instruction.sources[1];
  const Operand& last = instruction.sources[instruction.source_count - 1];
  const auto operand = [&](const Operand& source, unsigned lane) -> std::uint64_t {
    return source.lane_bytes == 8
               ? lanes.read<std::uint64_t>(source)[lane]
               : low_bytes(lanes.read<std::uint32_t>(source)[lane], options.size());
  };
  const auto update = [&](unsigned lane, std::uint64_t found, Space space) {
    return apply(options, space, found, operand(second, lane), operand(last, lane));
  };
  Undefined undefined;
  if (warp.tracks_undefined) undefined = undefined_in(warp, instruction, last);
  const PerLane<std::uint64_t> found =
      update_atomically(warp, instruction, options, undefined, std::cref(update));
  if (instruction.destination_count == 0) return;
  if (options.size() == 8) {
    lanes.write<std::uint64_t>(instruction.destinations[0], found);
  } else {
    PerLane<std::uint32_t> words;
    std::ranges::copy(found, words.begin());
    lanes.write<std::uint32_t>(instruction.destinations[0], words);
  }
  if (warp.tracks_undefined) set_undefined(warp, instruction.destinations[0], undefined);
}

}  // namespace

PerLane<std::uint64_t> update_atomically(Warp& warp, const Instruction& instruction,
                                         const AccessOptions& options, Undefined& operands,
                                         const Update& update) {
  Request request(warp, instruction, AccessKind::atomic, options);
  request.aim(instruction.sources[0], instruction.constant);
  const Undefined brought = std::exchange(operands, {});
  const unsigned size = options.size();
  PerLane<std::uint64_t> found{};
  PerLane<std::uint64_t> stored{};
  bool changed = false;
  while (request.next_part()) {
    request.prepare_store(brought);
    const Part& part = request.part;
    for (const unsigned lane : EachLane{part.lanes}) {
      std::byte* place = part.region.data + part.offsets[lane];
      found[lane] = read_value(place, size);
      stored[lane] = low_bytes(update(lane, found[lane], part.region.object->space), size);
      size == 4 ? std::memcpy(place, &stored[lane], 4) : std::memcpy(place, &stored[lane], size);
      changed |= stored[lane] != found[lane];
      if (part.region.shadow == nullptr) continue;
      update_shadow(warp, instruction, part, lane, options, brought, operands);
    }
    if (!warp.grid->is_observed()) continue;
    if (part.region.object->space == Space::global && options.operation != AtomicOperation::exch) {
      report_undefined(warp, instruction, {operands.lanes & part.lanes, operands.origin},
                       UndefinedUse::Kind::store, part.region.object);
    }
    MemoryAccess access = request.event();
    access.returns_value = instruction.destination_count != 0;
    access.stored = reinterpret_cast<const std::byte*>(stored.data());
    access.previous = reinterpret_cast<const std::byte*>(found.data());
    access.stride = sizeof(std::uint64_t);
    warp.grid->raise(&Observer::memory_access, access);
  }
  warp.grid->progress += changed ? 1 : 0;
  warp.polls = changed ? 0 : warp.polls + 1;
  return found;
}

bool decode_atomic(Decoder& decoder) {
  const bool returns_value = decoder.opcode() == "atom";
  if (!returns_value && decoder.opcode() != "red") return false;
  AccessOptions options = take_access_options(decoder, Order::relaxed);
  const auto operation =
      decoder.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  if (!operation) decoder.unsupported();
  options.operation = static_cast<AtomicOperation>(*operation + 1);
  decoder.take("noftz");
  options.type = decoder.take_type();
  options.element_bytes = static_cast<std::uint8_t>(size_of(options.type));
  if (options.size() < 2 || options.size() > 8 ||
      (is_float(options.type) && options.operation != AtomicOperation::add)) {
    decoder.unsupported("its type");
  }
  std::size_t index = 0;
  if (returns_value) decoder.destination(index++, options.type);
  take_address(decoder, index++, options.space);
  scalar_source(decoder, index++, options.type);
  if (options.operation == AtomicOperation::cas) scalar_source(decoder, index, options.type);
  decoder.instruction.handler = run_atomic;
  decoder.instruction.propagation = Propagation::own;
  decoder.instruction.set_options(options);
  return true;
}

}  // namespace pmpp::simulator
