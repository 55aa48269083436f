// mov, and the conversions and tests of addresses.
#include "grader/simulator/device/address_map.hpp"
#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {
namespace {

template <class From, class To>
void move(const Instruction& instruction, Lanes& lanes) {
  const From* source = lanes.read<From>(instruction.sources[0]);
  PerLane<To> values;
  for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = static_cast<To>(source[lane]);
  lanes.write<To>(instruction.destinations[0], values);
}

Handler plain_move(Type type) {
  return size_of(type) == 8 ? fastest<move<std::uint64_t, std::uint64_t>>()
                            : fastest<move<std::uint32_t, std::uint32_t>>();
}

void move_predicate(const Instruction& instruction, Lanes& lanes) {
  lanes.write_predicate(instruction.destinations[0], lanes.read_predicate(instruction.sources[0]));
}

// For packing, Instruction::constant is the number of bits in a piece.
template <class Whole>
void pack(const Instruction& instruction, Lanes& lanes) {
  const auto bits = static_cast<unsigned>(instruction.constant);
  const std::uint32_t piece_mask = UINT32_MAX >> (32 - bits);
  PerLane<Whole> values{};
  for (unsigned i = 0; i < instruction.source_count; ++i) {
    const std::uint32_t* pieces = lanes.read<std::uint32_t>(instruction.sources[i]);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      values[lane] |= Whole{pieces[lane] & piece_mask} << (i * bits);
    }
  }
  lanes.write<Whole>(instruction.destinations[0], values);
}

template <class Whole>
void unpack(const Instruction& instruction, Lanes& lanes) {
  const auto bits = static_cast<unsigned>(instruction.constant);
  PerLane<Whole> values;
  std::memcpy(values.data(), lanes.bytes(instruction.sources[0]), sizeof(values));
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    PerLane<std::uint32_t> pieces;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      pieces[lane] = static_cast<std::uint32_t>(values[lane] >> (i * bits));
    }
    lanes.write<std::uint32_t>(instruction.destinations[i], pieces);
  }
}

void decode_packing(Decoder& decoder, Type type, bool packs) {
  const std::size_t count = decoder.operand(packs ? 1 : 0).elements.size();
  if ((count != 2 && count != 4) || size_of(type) < count) decoder.unsupported("a vector's length");
  expect_elements(decoder, packs ? 0 : 1, 1);
  decoder.destination(0, packs ? type : Type::b32);
  decoder.source(1, packs ? Type::b32 : type);
  decoder.instruction.constant = 8 * size_of(type) / count;
  decoder.instruction.propagation = Propagation::all;
  if (size_of(type) == 8) {
    decoder.instruction.handler = packs ? pack<std::uint64_t> : unpack<std::uint64_t>;
  } else {
    decoder.instruction.handler = packs ? pack<std::uint32_t> : unpack<std::uint32_t>;
  }
}

void decode_mov(Decoder& decoder) {
  const Type type = decoder.take_type();
  for (const bool packs : {true, false}) {
    const ptx::Operand& pieces = decoder.operand(packs ? 1 : 0);
    if (pieces.kind == ptx::Operand::Kind::vector && pieces.elements.size() != 1) {
      return decode_packing(decoder, type, packs);
    }
  }
  decoder.destination(0, type);
  const auto special = read_special_register(decoder.operand(1).name, size_of(type) == 8 ? 8 : 4);
  if (special && type != Type::pred) {
    decoder.instruction = *special;
    return;
  }
  decoder.source(1, type);
  decoder.instruction.handler = type == Type::pred ? move_predicate : plain_move(type);
}

void shared_to_generic(const Instruction& instruction, Lanes& lanes) {
  const std::uint32_t* addresses = lanes.read<std::uint32_t>(instruction.sources[0]);
  PerLane<std::uint64_t> values;
  for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = shared_window + addresses[lane];
  lanes.write<std::uint64_t>(instruction.destinations[0], values);
}

// Only shared addresses differ from generic ones.
void decode_cvta(Decoder& decoder) {
  const bool to_space = decoder.take("to");
  const bool is_shared = decoder.take_space() == Space::shared;
  if (decoder.take_type() != Type::u64) decoder.unsupported("32-bit addresses");
  decoder.destination(0, is_shared && to_space ? Type::u32 : Type::u64);
  decoder.source(1, is_shared && !to_space ? Type::u32 : Type::u64);
  decoder.instruction.handler = !is_shared ? plain_move(Type::u64)
                                : to_space ? move<std::uint64_t, std::uint32_t>
                                           : shared_to_generic;
}

void test_space(const Instruction& instruction, Lanes& lanes) {
  const std::uint64_t* addresses = lanes.read<std::uint64_t>(instruction.sources[0]);
  LaneMask inside = 0;
  for (const unsigned lane : EachLane{lanes.active}) {
    const Object* object = warp_of(lanes).grid->device.memory.find(addresses[lane]);
    const Space space = is_shared_address(addresses[lane])  ? Space::shared
                        : is_local_address(addresses[lane]) ? Space::local
                        : object != nullptr                 ? object->space
                                                            : Space::global;
    if (space == instruction.options_as<Space>()) inside |= lane_bit(lane);
  }
  lanes.write_predicate(instruction.destinations[0], inside);
}

void run_local_address(const Instruction& instruction, Lanes& lanes) {
  const std::uint64_t depth = warp_of(lanes).frame->depth;
  PerLane<std::uint64_t> addresses;
  addresses.fill(instruction.constant + (depth << LocalAddress::depth_shift));
  lanes.write<std::uint64_t>(instruction.destinations[0], addresses);
}

}  // namespace

Instruction resize_register(unsigned from_lane_bytes, bool is_signed) {
  return {.handler = from_lane_bytes == 8 ? move<std::uint64_t, std::uint32_t>
                     : is_signed          ? move<std::int32_t, std::int64_t>
                                          : move<std::uint32_t, std::uint64_t>};
}

Instruction take_local_address(std::uint64_t address) {
  return {.handler = run_local_address, .constant = address};
}

bool decode_move(Decoder& decoder) {
  if (decoder.opcode() == "mov") {
    decode_mov(decoder);
  } else if (decoder.opcode() == "cvta") {
    decode_cvta(decoder);
  } else if (decoder.opcode() == "isspacep") {
    decoder.instruction.set_options(decoder.take_space());
    decoder.destination(0, Type::pred);
    decoder.source(1, Type::u64);
    decoder.instruction.handler = test_space;
  } else {
    return false;
  }
  return true;
}

}  // namespace pmpp::simulator
