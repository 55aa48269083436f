#include "grader/support/tokens.hpp"

namespace pmpp {
namespace {

std::string_view up_to(std::string_view text, std::string_view closer) {
  const std::size_t at = text.find(closer, 2);
  return at == std::string_view::npos ? text : text.substr(0, at + closer.size());
}

}  // namespace

std::string_view first_token(std::string_view text) {
  if (text.starts_with("//")) return up_to(text, "\n");
  if (text.starts_with("/*")) return up_to(text, "*/");
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0]) length += text[length] == '\\' ? 2 : 1;
    return text.substr(0, length + 1);
  }
  if (!is_word_letter(text[0])) return text.substr(0, 1);
  while (length < text.size() && is_word_letter(text[length])) ++length;
  return text.substr(0, length);
}

}  // namespace pmpp
