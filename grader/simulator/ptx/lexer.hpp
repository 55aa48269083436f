#pragma once

#include <cstdint>
#include <string_view>

#include "grader/simulator/ptx/syntax.hpp"

namespace pmpp::simulator::ptx {

struct Token {
  enum class Kind : std::uint8_t { end, word, directive, number, string, symbol };
  Kind kind = Kind::end;
  std::string_view text;  // a directive keeps its dot; a string loses its quotes
};

/// Cuts PTX into tokens, one ahead of the parser. Every failure is a ParseError.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] bool at(Token::Kind kind) const { return token_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const {
    return token_.kind != Token::Kind::string && token_.text == text;
  }
  Token next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);

  /// An integer or floating-point literal, with its sign.
  Operand number();
  std::uint64_t integer(std::uint64_t most = UINT64_MAX);
  /// Skips from a `{` past the next `}`, without reading tokens, and gives what lies between.
  std::string_view raw_block();

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void advance();
  void skip_blanks();
  [[nodiscard]] std::size_t end_of_word(bool with_dots) const;
  [[nodiscard]] std::size_t end_of_string() const;
  [[nodiscard]] std::uint64_t digits(std::string_view text, int base) const;

  std::string_view text_;
  std::size_t position_ = 0;
  Token token_;
};

}  // namespace pmpp::simulator::ptx
