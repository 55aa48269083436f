#pragma once

#include <optional>
#include <string_view>

#include "grader/simulator/device/decoder.hpp"

// The executor's own instructions. Each decoder returns false for another family's opcode.
namespace pmpp::simulator {

bool decode_move(Decoder& decoder);
bool decode_load_or_store(Decoder& decoder);
bool decode_atomic(Decoder& decoder);
bool decode_memory_barrier(Decoder& decoder);
bool decode_async_copy(Decoder& decoder);
bool decode_control(Decoder& decoder);
bool decode_barrier(Decoder& decoder);
bool decode_collective(Decoder& decoder);

// Instructions that decoding adds, still without their operands.
/// From 64-bit lanes to 32-bit ones, or back.
Instruction resize_register(unsigned from_lane_bytes, bool is_signed);
/// Empty unless `name` is one, such as %tid.x.
std::optional<Instruction> read_special_register(std::string_view name, unsigned lane_bytes);
/// `address` is a LocalAddress with a depth of 0.
Instruction take_local_address(std::uint64_t address);
/// Stops the launch with one of Routine::complaints.
Instruction complain(std::size_t complaint);

/// Makes the statement unsupported unless operand `index` has `count` elements (1 if no vector).
inline void expect_elements(const Decoder& decoder, std::size_t index, std::size_t count) {
  const ptx::Operand& operand = decoder.operand(index);
  const bool is_vector = operand.kind == ptx::Operand::Kind::vector;
  if ((is_vector ? operand.elements.size() : 1) != count) decoder.unsupported("a vector's length");
}

/// Appends one source, where a vector would shift the ones after it.
inline void scalar_source(Decoder& decoder, std::size_t index, Type type) {
  expect_elements(decoder, index, 1);
  decoder.source(index, type);
}

}  // namespace pmpp::simulator
