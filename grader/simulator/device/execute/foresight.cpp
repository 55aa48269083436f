#include "grader/simulator/device/execute/foresight.hpp"

#include <algorithm>
#include <span>

namespace pmpp::simulator {
namespace {

std::string_view opcode_of(const Instruction& instruction) {
  return instruction.mnemonic.substr(0, instruction.mnemonic.find('.'));
}

/// Whether a lane's results follow from its own sources, and nothing else happens.
bool only_computes(const Instruction& instruction) {
  static const std::set<std::string_view> opcodes{
      "abs",  "add",  "and", "bfe", "bfi",  "bfind", "brev", "clz", "cos",   "cvt",
      "cvta", "div",  "ex2", "fma", "lg2",  "lop3",  "mad",  "max", "min",   "mov",
      "mul",  "neg",  "not", "or",  "popc", "prmt",  "rcp",  "rem", "rsqrt", "selp",
      "set",  "setp", "shf", "shl", "shr",  "sin",   "sqrt", "sub", "xor"};
  const std::string_view opcode = opcode_of(instruction);
  const bool reads_parameter = opcode == "ld" && instruction.source_count == 0;
  return instruction.is_implied || reads_parameter || opcodes.contains(opcode);
}

bool is_plain(const Instruction& instruction, std::string_view opcode) {
  return opcode_of(instruction) == opcode && !instruction.mnemonic.starts_with("st.param") &&
         instruction.options_as<AccessOptions>().order == Order::weak;
}

}  // namespace

Foresight::Foresight(const Warp& warp, const Path& path, unsigned lane)
    : frame_(*path.frame), warp_(warp), lane_(lane), present_(frame_.registers.size()) {
  warp_.tracks_undefined = false;
  warp_.enter(frame_, lane_bit(lane));
  for (Operand operand : frame_.routine->operands) {
    operand.negated = false;
    if (operand.bank == Operand::registers) present_[slot_at(operand.offset)] = read(operand);
  }
}

std::uint64_t Foresight::read(const Operand& operand) const {
  if (operand.lane_bytes == 0) return has_lane(warp_.read_predicate(operand), lane_) ? 1 : 0;
  std::uint64_t value = 0;
  std::memcpy(&value, warp_.bytes(operand) + lane_ * operand.lane_bytes, operand.lane_bytes);
  return value;
}

bool Foresight::stage(const Operand* sources, unsigned count, const KnownValues& values) {
  for (const Operand& source : std::span(sources, count)) {
    if (source.bank != Operand::registers) continue;
    const std::optional<std::uint64_t>& value = values[slot_at(source.offset)];
    if (!value) return false;
    if (source.lane_bytes == 0) warp_.write_predicate(source, *value != 0 ? all_lanes : 0);
    std::memcpy(warp_.bytes(source) + lane_ * source.lane_bytes, &*value, source.lane_bytes);
  }
  return true;
}

std::optional<bool> Foresight::runs(const Instruction& instruction, const KnownValues& values) {
  if (!instruction.guarded) return true;
  const std::optional<std::uint64_t>& guard = values[slot_at(instruction.guard)];
  if (!guard) return std::nullopt;
  return (*guard != 0) != instruction.guard_negated;
}

bool Foresight::compute(const Instruction& instruction, KnownValues& values) {
  if (!stage(instruction.sources, instruction.source_count, values)) return false;
  warp_.polls = 0;
  instruction.handler(instruction, warp_);
  if (warp_.polls != 0) return false;  // it read a clock
  for (const Operand& result : std::span(instruction.destinations, instruction.destination_count)) {
    values[slot_at(result.offset)] = read(result);
  }
  return true;
}

const std::byte* Foresight::find_bytes(const Instruction& instruction, const KnownValues& values,
                                       const Object*& object) {
  if (!stage(instruction.sources, 1, values)) return nullptr;
  const auto options = instruction.options_as<AccessOptions>();
  Request request(warp_, instruction, AccessKind::load, options);
  request.aim(instruction.sources[0], instruction.constant);
  const Region region = locate(warp_, request.addresses[lane_]);
  const std::uint64_t offset = request.addresses[lane_] - region.address;
  object = region.object;
  if (object == nullptr || object->freed || offset > object->size ||
      offset + options.size() > object->size) {
    return nullptr;
  }
  return region.data + std::size_t{lane_} * region.lane_stride + offset;
}

bool Foresight::load(const Instruction& instruction, KnownValues& values) {
  const Object* object = nullptr;
  const std::byte* bytes = find_bytes(instruction, values, object);
  if (bytes == nullptr) return false;
  const bool is_fixed = object->space == Space::constant || object->space == Space::parameter;
  if (!is_fixed &&
      (changing_objects_.contains(object) || changing_spaces_.contains(object->space) ||
       changing_spaces_.contains(Space::generic))) {
    return false;
  }
  const auto options = instruction.options_as<AccessOptions>();
  for (const Operand& result : std::span(instruction.destinations, instruction.destination_count)) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes, options.element_bytes);
    bytes += options.element_bytes;
    if (options.type == Type::s8) value = static_cast<std::uint32_t>((value ^ 0x80) - 0x80);
    if (options.type == Type::s16) value = static_cast<std::uint32_t>((value ^ 0x8000) - 0x8000);
    values[slot_at(result.offset)] = value;
  }
  return true;
}

void Foresight::store(const Instruction& instruction, const KnownValues& values) {
  const Object* object = nullptr;
  if (find_bytes(instruction, values, object) == nullptr) {
    changing_spaces_.insert(instruction.options_as<AccessOptions>().space);
  } else if (object->space == Space::global) {
    changing_objects_.insert(object);
  } else {
    changing_spaces_.insert(object->space);  // a local variable is a part of its depot too
  }
}

void Foresight::apply(const Instruction& instruction, KnownValues& values) {
  const bool surely_runs = runs(instruction, values).has_value();
  if (only_computes(instruction)) {
    if (surely_runs && compute(instruction, values)) return;
  } else if (is_plain(instruction, "ld")) {
    if (surely_runs && load(instruction, values)) return;
  } else if (is_plain(instruction, "st")) {
    store(instruction, values);
  } else {
    changing_spaces_.insert(Space::generic);
  }
  for (const Operand& result : std::span(instruction.destinations, instruction.destination_count)) {
    values[slot_at(result.offset)].reset();
  }
}

}  // namespace pmpp::simulator
