#pragma once

#include <string_view>

// Just enough of C++'s lexical rules to tell words from comments, quotations and punctuation.
namespace pmpp {

inline bool is_word_letter(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
}

/// The word, comment, quotation or other single character that `text` starts with. It must not be
/// empty.
std::string_view first_token(std::string_view text);

}  // namespace pmpp
