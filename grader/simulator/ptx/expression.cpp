// PTX's constant expressions: C's operators, on 64-bit integers or on doubles. Where the manual and
// ptxas differ, on the type of `%`, `&`, `|`, `^` and `?:`, this follows ptxas.
#include "grader/simulator/ptx/expression.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace pmpp::simulator::ptx {
namespace {

constexpr unsigned max_depth = 200;
constexpr std::uint64_t threads_per_warp = 32;

struct Value {
  std::uint64_t bits = 0;
  bool is_unsigned = false;
  Operand::Kind kind = Operand::Kind::integer;
};

Value truth(bool holds) {
  return {holds ? 1U : 0U};
}

/// 0 if the lexer is at no binary operator. Higher ones bind more tightly.
int precedence_at(const Lexer& lexer) {
  constexpr std::pair<std::string_view, int> operators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (const auto& [text, precedence] : operators) {
    if (lexer.at(text)) return precedence;
  }
  return 0;
}

template <class T>
std::optional<bool> compare(std::string_view sign, T a, T b) {
  if (sign == "==") return a == b;
  if (sign == "!=") return a != b;
  if (sign == "<") return a < b;
  if (sign == ">") return a > b;
  if (sign == "<=") return a <= b;
  if (sign == ">=") return a >= b;
  return std::nullopt;
}

class Evaluator {
 public:
  explicit Evaluator(Lexer& lexer) : lexer_(lexer) {}

  Value conditional(unsigned depth) {
    const Value condition = binary(1, depth);
    if (!lexer_.accept("?")) return condition;
    const Value chosen = conditional(depth + 1);
    lexer_.expect(":");
    const Value otherwise = conditional(depth + 1);
    return integer(condition) != 0 ? chosen : otherwise;
  }

  [[nodiscard]] std::uint64_t integer(const Value& value) const {
    if (value.kind != Operand::Kind::integer) lexer_.fail("expected an integer");
    return value.bits;
  }

 private:
  Value binary(int least_precedence, unsigned depth) {
    Value left = unary(depth);
    for (int precedence = 0; (precedence = precedence_at(lexer_)) >= least_precedence;) {
      const std::string_view sign = lexer_.next().text;
      const Value right = binary(precedence + 1, depth + 1);
      const bool is_real = left.kind == Operand::Kind::float64 && right.kind == left.kind;
      left = is_real ? of_reals(sign, std::bit_cast<double>(left.bits),
                                std::bit_cast<double>(right.bits))
                     : of_integers(sign, left, right);
    }
    return left;
  }

  Value unary(unsigned depth) {
    if (depth > max_depth) lexer_.fail("an expression is nested too deeply");
    if (lexer_.accept("+")) return unary(depth + 1);
    if (lexer_.accept("-")) return negated(unary(depth + 1));
    if (lexer_.accept("!")) return truth(integer(unary(depth + 1)) == 0);
    if (lexer_.accept("~")) return {~integer(unary(depth + 1)), true};
    if (lexer_.accept("WARP_SZ")) return {threads_per_warp};
    if (!lexer_.accept("(")) return literal();
    if (lexer_.at(".s64") || lexer_.at(".u64")) {
      const bool is_unsigned = lexer_.next().text == ".u64";
      lexer_.expect(")");
      return {integer(unary(depth + 1)), is_unsigned};
    }
    const Value inner = conditional(depth + 1);
    lexer_.expect(")");
    return inner;
  }

  Value literal() {
    const bool has_suffix = lexer_.peek().text.ends_with('U');
    const Operand number = lexer_.number();
    return {number.value, has_suffix || number.value > INT64_MAX, number.kind};
  }

  static Value negated(Value value) {
    const unsigned sign_bit = value.kind == Operand::Kind::float32 ? 31 : 63;
    value.bits = value.kind == Operand::Kind::integer ? 0 - value.bits
                                                      : value.bits ^ std::uint64_t{1} << sign_bit;
    return value;
  }

  [[nodiscard]] Value of_reals(std::string_view sign, double a, double b) const {
    const auto real = [](double value) {
      return Value{std::bit_cast<std::uint64_t>(value), false, Operand::Kind::float64};
    };
    if (const auto holds = compare(sign, a, b)) return truth(*holds);
    if (sign == "+") return real(a + b);
    if (sign == "-") return real(a - b);
    if (sign == "*") return real(a * b);
    if (sign != "/") lexer_.fail("expected an integer");
    if (b == 0) lexer_.fail("a constant is divided by zero");
    return real(a / b);
  }

  [[nodiscard]] Value of_integers(std::string_view sign, Value left, Value right) const {
    const std::uint64_t a = integer(left);
    const std::uint64_t b = integer(right);
    const auto signed_a = static_cast<std::int64_t>(a);
    const auto signed_b = static_cast<std::int64_t>(b);
    const bool is_unsigned = left.is_unsigned || right.is_unsigned;
    if (const auto holds = is_unsigned ? compare(sign, a, b) : compare(sign, signed_a, signed_b)) {
      return truth(*holds);
    }
    if (sign == "&&") return truth(a != 0 && b != 0);
    if (sign == "||") return truth(a != 0 || b != 0);
    if (sign == "<<") return {a << b % 64, left.is_unsigned};
    if (sign == ">>" && left.is_unsigned) return {a >> b % 64, true};
    if (sign == ">>") return {static_cast<std::uint64_t>(signed_a >> b % 64)};
    if (sign == "&") return {a & b, is_unsigned};
    if (sign == "|") return {a | b, is_unsigned};
    if (sign == "^") return {a ^ b, is_unsigned};
    if (sign == "+") return {a + b, is_unsigned};
    if (sign == "-") return {a - b, is_unsigned};
    if (sign == "*") return {a * b, is_unsigned};
    if (b == 0) lexer_.fail("a constant is divided by zero");
    if (sign == "%") return {a % b, true};
    if (is_unsigned) return {a / b, true};
    // The least integer divided by -1 would trap.
    return {signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b)};
  }

  Lexer& lexer_;
};

}  // namespace

bool at_constant(const Lexer& lexer) {
  if (lexer.at("!")) {
    Lexer ahead = lexer;
    while (ahead.accept("!")) {
    }
    return at_constant(ahead);
  }
  return lexer.at(Token::Kind::number) || lexer.at("-") || lexer.at("+") || lexer.at("~") ||
         lexer.at("(") || lexer.at("WARP_SZ");
}

Operand parse_constant(Lexer& lexer) {
  const Value value = Evaluator(lexer).conditional(0);
  return {.kind = value.kind, .value = value.bits};
}

std::uint64_t parse_offset(Lexer& lexer) {
  if (!lexer.accept("+") && !lexer.at("-")) return 0;
  Evaluator evaluator(lexer);
  return evaluator.integer(evaluator.conditional(0));
}

}  // namespace pmpp::simulator::ptx
