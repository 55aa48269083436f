#include "grader/support/text.hpp"

#include <cxxabi.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace pmpp {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  const std::size_t end = text.find(after);
  return end == std::string_view::npos ? std::string_view{} : text.substr(0, end);
}

std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string shell_word(std::string_view word) {
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](char letter) { return (letter & 0x80) == 0; })) return true;
  const std::unique_ptr<void, int (*)(iconv_t)> decoder(iconv_open("WCHAR_T", "UTF-8"),
                                                        iconv_close);
  std::string in(text);
  std::wstring out(text.size(), 0);
  char* cursors[] = {in.data(), reinterpret_cast<char*>(out.data())};
  std::size_t left[] = {in.size(), out.size() * sizeof(wchar_t)};
  return iconv(decoder.get(), &cursors[0], &left[0], &cursors[1], &left[1]) == 0 &&
         std::ranges::max(out) <= 0x10FFFF;
}

std::string printable(std::string_view line, std::size_t limit) {
  const unsigned first_unreadable = is_utf8(line) ? 0x100 : 0x80;
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(line[i]); };
  std::string shown;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool continues_character = (byte(i) & 0xC0) == 0x80;
    if (i >= limit && (!continues_character || i >= limit + 3)) return shown + "...";
    // U+0080 to U+009F are control characters too.
    const bool wide_control =
        first_unreadable > 0xC2 && byte(i) == 0xC2 && i + 1 < line.size() && byte(i + 1) < 0xA0;
    if (line[i] == '\t') {
      shown += "  ";
    } else if (wide_control) {
      shown += fmt::format("\\x{:02x}", byte(++i));
    } else if (byte(i) < 0x20 || byte(i) == 0x7F || byte(i) >= first_unreadable) {
      shown += fmt::format("\\x{:02x}", byte(i));
    } else {
      shown += line[i];
    }
  }
  return shown;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (std::string_view rest : split(text, '\n')) {
    while (rest.size() > width) {
      std::size_t end = rest.rfind(' ', width);
      if (end == std::string_view::npos || end == 0) end = rest.find(' ', width);
      if (end == std::string_view::npos) break;
      lines.emplace_back(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
    lines.emplace_back(rest);
  }
  return lines;
}

std::string nearest(std::string_view typed, const std::vector<std::string>& candidates) {
  const std::string wanted = lower_case(typed.substr(0, 100));
  std::string best;
  std::size_t best_distance = wanted.size() / 2 + 1;
  for (const std::string& candidate : candidates) {
    const std::string lower = lower_case(candidate);
    // People often leave out a prefix, such as the chapter.
    const std::string_view tail = std::string_view(lower).substr(lower.find('-') + 1);
    std::size_t distance = std::min(edit_distance(wanted, lower), edit_distance(wanted, tail));
    if (wanted.size() > 2 && contains(lower, wanted)) distance = std::min<std::size_t>(distance, 1);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string demangle(const std::string& symbol) {
  // A short C name such as "f" would otherwise be read as the code of a built-in type.
  if (!symbol.starts_with("_Z") && !symbol.starts_with("PF")) {
    return symbol;
  }
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : symbol;
}

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  const char* units = "kMGTPE";
  double value = static_cast<double>(bytes) / 1024;
  for (; value >= 1024; value /= 1024) ++units;
  return fmt::format(
      "{} {}B", value == std::floor(value) ? format_count(value) : format_figure(value), *units);
}

std::string format_seconds(double seconds) {
  return seconds < 1 ? format_figure(seconds * 1e3) + " ms" : format_figure(seconds) + " s";
}

std::string format_figure(double value) {
  if (!std::isfinite(value) || value <= 0) return fmt::format("{}", value);
  if (value >= 99.95) return format_count(std::llround(value));
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(value * 1.0005)));
  return fmt::format("{:.{}f}", value, decimals);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace pmpp
