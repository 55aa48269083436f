#include "grader/simulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <string>

namespace pmpp::simulator::ptx {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

std::size_t symbol_length(std::string_view text) {
  for (const std::string_view pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (text.starts_with(pair)) return 2;
  }
  return 1;
}

/// What is left of a number such as 1e-3 after its first `length` characters, which end in the `e`.
std::size_t signed_exponent_length(std::string_view text, std::size_t length) {
  if (text.find_first_not_of("0123456789.") != length - 1 || (text[length - 1] | ' ') != 'e' ||
      length == text.size() || (text[length] != '+' && text[length] != '-')) {
    return 0;
  }
  return std::min(text.find_first_not_of("0123456789", length + 1), text.size()) - length;
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  advance();
}

void Lexer::fail(std::string_view problem) const {
  const auto line = 1 + std::count(text_.begin(), text_.begin() + position_, '\n');
  throw ParseError("line " + std::to_string(line) + " of the PTX: " + std::string(problem));
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
      ++position_;
    } else if (c == '/' && text_.substr(position_, 2) == "//") {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && text_.substr(position_, 2) == "/*") {
      const std::size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) fail("a comment never ends");
      position_ = end + 2;
    } else {
      return;
    }
  }
}

std::size_t Lexer::end_of_word(bool with_dots) const {
  std::size_t end = position_ + 1;
  while (end < text_.size()) {
    const char c = text_[end];
    if (is_name_character(c) || (with_dots && c == '.')) {
      ++end;
    } else if (c == ':' && text_.substr(end, 2) == "::") {
      end += 2;
    } else {
      break;
    }
  }
  return end;
}

std::size_t Lexer::end_of_string() const {
  for (std::size_t end = position_ + 1; end < text_.size(); ++end) {
    if (text_[end] == '"') return end;
    if (text_[end] == '\\') ++end;
  }
  fail("a string never ends");
}

void Lexer::advance() {
  skip_blanks();
  if (position_ == text_.size()) {
    token_ = {};
    return;
  }
  const char c = text_[position_];
  if (c == '"') {
    const std::size_t end = end_of_string();
    token_ = {Token::Kind::string, text_.substr(position_ + 1, end - position_ - 1)};
    position_ = end + 1;
    return;
  }
  const std::string_view rest = text_.substr(position_);
  token_.kind = is_digit(c) || (c == '.' && rest.size() > 1 && is_digit(rest[1]))
                    ? Token::Kind::number
                : c == '.'                         ? Token::Kind::directive
                : is_name_character(c) || c == '%' ? Token::Kind::word
                                                   : Token::Kind::symbol;
  std::size_t end = at(Token::Kind::symbol) ? position_ + symbol_length(rest)
                                            : end_of_word(!at(Token::Kind::directive));
  if (at(Token::Kind::number)) end += signed_exponent_length(rest, end - position_);
  token_.text = text_.substr(position_, end - position_);
  position_ = end;
}

Token Lexer::next() {
  if (at(Token::Kind::end)) fail("the text ends too early");
  const Token token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail("expected `" + std::string(text) + "`");
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail("expected " + std::string(what));
  return next().text;
}

std::uint64_t Lexer::digits(std::string_view text, int base) const {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc{} || end != text.end()) fail("a malformed number");
  return value;
}

Operand Lexer::number() {
  const bool negative = accept("-");
  std::string_view text = expect(Token::Kind::number, "a number");
  const char form = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  const std::uint64_t sign = negative ? 1 : 0;
  if (form == 'f') {
    return {.kind = Operand::Kind::float32, .value = digits(text.substr(2), 16) ^ sign << 31};
  }
  if (form == 'd') {
    return {.kind = Operand::Kind::float64, .value = digits(text.substr(2), 16) ^ sign << 63};
  }
  if (form != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
    if (error != std::errc{} || end != text.end()) fail("a malformed number");
    return {.kind = Operand::Kind::float64,
            .value = std::bit_cast<std::uint64_t>(real) ^ sign << 63};
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  const std::uint64_t value = form == 'x'   ? digits(text.substr(2), 16)
                              : form == 'b' ? digits(text.substr(2), 2)
                                            : digits(text, text[0] == '0' ? 8 : 10);
  return {.kind = Operand::Kind::integer, .value = negative ? 0 - value : value};
}

std::uint64_t Lexer::integer(std::uint64_t most) {
  const Operand operand = number();
  if (operand.kind != Operand::Kind::integer) fail("expected an integer");
  if (operand.value > most) fail("a number is past its limit of " + std::to_string(most));
  return operand.value;
}

std::string_view Lexer::raw_block() {
  if (!at("{")) fail("expected `{`");
  const std::size_t end = text_.find('}', position_);
  if (end == std::string_view::npos) fail("a section never ends");
  const std::string_view body = text_.substr(position_, end - position_);
  position_ = end + 1;
  advance();
  return body;
}

}  // namespace pmpp::simulator::ptx
