#include "grader/simulator/ptx/declaration.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "grader/simulator/ptx/expression.hpp"

namespace pmpp::simulator::ptx {
namespace {

constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;
constexpr unsigned max_alignment = 1 << 16;

/// Everything before the name. `size` is left as one element's.
Variable parse_attributes(Lexer& lexer) {
  if (!at_variable(lexer)) lexer.fail("expected a state space");
  Variable variable{.space = *parse_space(lexer.next().text.substr(1)), .alignment = 0};
  unsigned elements = 1;
  bool is_pointer = false;  // what follows .ptr describes the memory pointed at
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view word = lexer.next().text.substr(1);
    if (const auto type = parse_type(word)) {
      variable.type = *type;
      variable.size = size_of(*type);
    } else if (word == "align") {
      const auto alignment = static_cast<unsigned>(lexer.integer(max_alignment));
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment is not a power of two");
      if (!is_pointer) variable.alignment = alignment;
    } else if (word == "v2" || word == "v4") {
      elements = word == "v2" ? 2 : 4;
    } else if (word == "attribute") {
      lexer.expect("(");
      lexer.expect(".managed");
      lexer.expect(")");
      variable.is_managed = true;
    } else if (word == "ptr") {
      is_pointer = true;
    } else if (!is_pointer || !parse_space(word)) {
      lexer.fail("a variable has an unknown attribute");
    }
  }
  if (variable.size == 0) lexer.fail("a variable has no type");
  variable.size *= elements;
  variable.alignment = std::max(variable.alignment, static_cast<unsigned>(variable.size));
  return variable;
}

void parse_name_and_extents(Lexer& lexer, Variable& variable) {
  variable.name = lexer.expect(Token::Kind::word, "a name");
  while (lexer.accept("[")) {
    const std::uint64_t most = max_variable_bytes / std::max<std::uint64_t>(variable.size, 1);
    variable.size *= lexer.at("]") ? 0 : lexer.integer(most);
    lexer.expect("]");
  }
}

/// `name`, `generic(name)`, either with `+ offset`.
void parse_relocation(Lexer& lexer, Variable& variable, unsigned shift) {
  Relocation relocation{.offset = variable.initial.size(),
                        .size = std::min(size_of(variable.type), 8U),
                        .shift = shift};
  relocation.symbol = lexer.expect(Token::Kind::word, "a name");
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.expect(Token::Kind::word, "a name");
    lexer.expect(")");
  }
  relocation.addend = parse_offset(lexer);
  variable.relocations.push_back(relocation);
}

void parse_element(Lexer& lexer, Variable& variable) {
  std::uint64_t bits = 0;
  if (!at_constant(lexer)) {
    parse_relocation(lexer, variable, 0);
  } else if (const Operand number = parse_constant(lexer); lexer.accept("(")) {
    // 0xFF00(name) picks one byte of an address.
    parse_relocation(lexer, variable, static_cast<unsigned>(std::countr_zero(number.value)) % 64);
    lexer.expect(")");
  } else {
    bits = literal_bits(number, variable.type);
  }
  const std::size_t offset = variable.initial.size();
  variable.initial.resize(offset + size_of(variable.type));
  std::memcpy(&variable.initial[offset], &bits, std::min(size_of(variable.type), 8U));
}

void parse_initialiser(Lexer& lexer, Variable& variable) {
  std::size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (!lexer.at("}")) parse_element(lexer, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("expected `}`");
  if (variable.size == 0) variable.size = variable.initial.size();
  if (variable.initial.size() > variable.size) lexer.fail("an initialiser is too long");
}

}  // namespace

std::uint64_t literal_bits(const Operand& literal, Type type) {
  if (type != Type::f32 && type != Type::f64) return literal.value;
  if (literal.kind == (type == Type::f32 ? Operand::Kind::float32 : Operand::Kind::float64)) {
    return literal.value;
  }
  const double real = literal.kind == Operand::Kind::float64 ? std::bit_cast<double>(literal.value)
                      : literal.kind == Operand::Kind::float32
                          ? std::bit_cast<float>(static_cast<std::uint32_t>(literal.value))
                          : static_cast<double>(static_cast<std::int64_t>(literal.value));
  return type == Type::f64 ? std::bit_cast<std::uint64_t>(real)
                           : std::bit_cast<std::uint32_t>(static_cast<float>(real));
}

bool at_variable(const Lexer& lexer) {
  return lexer.at(Token::Kind::directive) && parse_space(lexer.peek().text.substr(1));
}

Variable parse_parameter(Lexer& lexer) {
  Variable variable = parse_attributes(lexer);
  parse_name_and_extents(lexer, variable);
  return variable;
}

void parse_variables(Lexer& lexer, bool is_extern, unsigned scope, std::vector<Variable>& into) {
  Variable common = parse_attributes(lexer);
  common.is_extern = is_extern;
  common.scope = scope;
  do {
    Variable& variable = into.emplace_back(common);
    parse_name_and_extents(lexer, variable);
    if (lexer.accept("=")) parse_initialiser(lexer, variable);
  } while (lexer.accept(","));
  lexer.expect(";");
}

}  // namespace pmpp::simulator::ptx
