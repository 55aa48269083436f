#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmpp {

bool contains(std::string_view text, std::string_view part);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The pieces between separators. A final separator ends the last piece; it starts no new one.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// What lies between the first `before` and the next `after`; empty if either is missing.
std::string_view between(std::string_view text, std::string_view before, std::string_view after);

/// The number that `text` starts with, or 0.
std::uint64_t leading_number(std::string_view text);

bool is_utf8(std::string_view text);

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
std::string_view without_byte_order_mark(std::string_view text);

/// In quotes, so that a POSIX shell takes it as it is.
std::string shell_word(std::string_view word);

/// One line of UTF-8 that is safe to show on a terminal: control characters and the bytes of other
/// encodings are made visible, and anything past `limit` bytes is cut.
std::string printable(std::string_view line, std::size_t limit = std::string::npos);

/// Breaks text into lines of at most `width` columns, at spaces.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

/// The candidate that the user most likely meant by `typed`; empty if none is close.
std::string nearest(std::string_view typed, const std::vector<std::string>& candidates);

/// A C++ symbol or type name as it was written; anything else unchanged.
std::string demangle(const std::string& symbol);

std::string format_count(std::uint64_t count);  // 1,048,576
std::string format_bytes(std::uint64_t bytes);  // 256 MB
std::string format_seconds(double seconds);     // 0.101 ms
std::string format_figure(double value);        // three significant digits, no exponent
/// "1 case", "2 cases"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace pmpp
