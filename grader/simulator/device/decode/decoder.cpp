#include "grader/simulator/device/decoder.hpp"

#include <algorithm>
#include <utility>

#include "grader/simulator/device/address_map.hpp"
#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {

Decoder::Decoder(FunctionBuilder& function, const ptx::Statement& statement)
    : function_(function), statement_(statement), modifiers_(split(statement.mnemonic, '.')) {
  opcode_ = modifiers_.front();
  modifiers_.erase(modifiers_.begin());
  instruction.mnemonic = statement.mnemonic;
}

bool Decoder::has(std::string_view modifier) const {
  return std::ranges::find(modifiers_, modifier) != modifiers_.end();
}

bool Decoder::take(std::string_view modifier) {
  return take_one_of({modifier}).has_value();
}

std::optional<unsigned> Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return std::nullopt;
  const auto place = static_cast<unsigned>(std::ranges::find(choices, *found) - choices.begin());
  modifiers_.erase(found);
  return place;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = parse_type(modifier); type && take(modifier)) return *type;
  }
  unsupported("its type");
}

Space Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = parse_space(modifier); space && take(modifier)) return *space;
  }
  return Space::generic;
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) unsupported("an operand is missing");
  return statement_.operands[index];
}

void Decoder::source(const ptx::Operand& operand, Type type) {
  if (operand.kind != ptx::Operand::Kind::vector) {
    sources_.push_back(function_.source(operand, type));
    return;
  }
  if (operand.elements.empty()) unsupported("an empty vector");
  for (const ptx::Operand& element : operand.elements) {
    sources_.push_back(function_.source(element, type));
  }
}

void Decoder::destination(const ptx::Operand& operand, Type type) {
  if (operand.kind != ptx::Operand::Kind::vector) {
    destinations_.push_back(function_.destination(operand, type));
    return;
  }
  if (operand.elements.empty()) unsupported("an empty vector");
  for (const ptx::Operand& element : operand.elements) {
    destinations_.push_back(function_.destination(element, type));
  }
}

void Decoder::literal_source(std::uint64_t bits, Type type) {
  sources_.push_back(function_.literal(bits, type));
}

void Decoder::carry_source() {
  sources_.push_back(function_.carry());
}

void Decoder::carry_destination() {
  destinations_.push_back(function_.carry());
}

const ptx::Operand& Decoder::address(std::size_t index) const {
  const ptx::Operand& brackets = operand(index);
  if (brackets.kind != ptx::Operand::Kind::address || brackets.elements.size() != 1) {
    unsupported("its address");
  }
  return brackets.elements[0];
}

void Decoder::address_source(std::size_t index, Space space, Type width) {
  ptx::Operand base = address(index);
  if (base.kind == ptx::Operand::Kind::name) instruction.constant = std::exchange(base.value, 0);
  if (space == Space::generic && function_.is_shared_variable(base.name)) {
    instruction.constant += shared_window;
  }
  sources_.push_back(function_.source(base, width));
}

void Decoder::unsupported(std::string_view why) const {
  throw Unsupported{std::string(why)};
}

}  // namespace pmpp::simulator
