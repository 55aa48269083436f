#include "grader/simulator/device/execute/printf_format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <optional>

namespace pmpp::simulator {
namespace {

constexpr int widest_field = 4096;
constexpr std::size_t longest_string = 1 << 20;

/// Takes the leading characters that are among `characters`.
std::string_view take(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

int take_number(std::string_view& text, PrintfArguments& arguments) {
  if (text.starts_with('*')) {
    text.remove_prefix(1);
    return std::clamp(static_cast<int>(arguments.next(4)), -widest_field, widest_field);
  }
  int number = 0;
  for (const char digit : take(text, "0123456789")) {
    number = std::min(number * 10 + (digit - '0'), widest_field);
  }
  return number;
}

/// Formats the conversion that `text` starts with, just after its %, and takes it from the text.
std::optional<std::string> convert(std::string_view& text, PrintfArguments& arguments) {
  const std::string flags(take(text, "-+ #0"));
  const int width = take_number(text, arguments);
  const int precision = take(text, ".").empty() ? -1 : take_number(text, arguments);
  const std::string_view length = take(text, "hl");
  if (text.empty()) return std::nullopt;
  const char conversion = text.front();
  text.remove_prefix(1);

  // The host's printf sees only a format built here, with an argument of the matching type.
  const auto print = [&](const char* size, auto value) {
    const std::string format = "%" + flags + "*.*" + size + conversion;
    const int needed = std::snprintf(nullptr, 0, format.c_str(), width, precision, value);
    std::string result(std::max(needed, 0), '\0');
    std::snprintf(result.data(), result.size() + 1, format.c_str(), width, precision, value);
    return result;
  };
  const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != set.npos; };
  if (conversion == '%') return "%";
  if (is_one_of("diouxX") && length.starts_with('l')) {
    return print("ll", static_cast<unsigned long long>(arguments.next(8)));
  }
  if (is_one_of("diouxXc")) {
    const char* size = conversion == 'c' || length.empty() ? "" : length == "h" ? "h" : "hh";
    return print(size, static_cast<unsigned>(arguments.next(4)));
  }
  if (is_one_of("eEfFgGaA")) return print("", std::bit_cast<double>(arguments.next(8)));
  if (conversion == 'p') return print("", reinterpret_cast<void*>(arguments.next(8)));
  if (conversion != 's') return std::nullopt;
  const std::uint64_t address = arguments.next(8);
  const std::size_t longest = precision < 0 ? longest_string : precision;
  return print("", (address == 0 ? "(null)" : arguments.string_at(address, longest)).c_str());
}

}  // namespace

std::string format_printf(std::string_view format, PrintfArguments& arguments) {
  std::string result;
  for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
    result += format.substr(0, percent);
    const std::string_view start = format.substr(percent);
    format = start.substr(1);
    const std::optional<std::string> converted = convert(format, arguments);
    result +=
        converted ? std::string_view(*converted) : start.substr(0, start.size() - format.size());
    if (result.size() > longest_string) return result;
  }
  return result += format;
}

}  // namespace pmpp::simulator
