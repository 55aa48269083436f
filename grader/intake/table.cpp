#include "grader/intake/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t size_limit = std::size_t{32} << 20;

// Empty if a quote is never closed.
std::optional<std::vector<Row>> split_rows(std::string_view text, char separator) {
  std::vector<Row> rows{{""}};
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& cell = rows.back().back();
    if (text[i] == '"' && quoted && text.substr(i + 1).starts_with('"')) {
      cell += text[++i];
    } else if (text[i] == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
    } else if (!quoted && text[i] == separator) {
      rows.back().emplace_back();
    } else if (!quoted && (text[i] == '\n' || text[i] == '\r')) {
      rows.push_back({""});
    } else {
      cell += text[i];
    }
  }
  if (quoted) return std::nullopt;
  std::erase_if(rows, [](const Row& row) {
    return std::ranges::all_of(row, [](const std::string& cell) { return trim(cell).empty(); });
  });
  return rows;
}

std::string to_cell(std::string text, char separator) {
  const std::string_view bare = trim(text);
  // A dash alone is how Moodle writes "never".
  if (bare.size() > 1 && contains("=+-@", bare.substr(0, 1)) && !parse_decimal(text))
    text.insert(0, "'");
  if (text.find_first_of(std::string{'"', '\n', '\r', '\t', ';', separator}) == std::string::npos)
    return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace

std::optional<std::size_t> Table::column(const std::vector<std::string_view>& names) const {
  for (const std::string_view name : names) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (lower_case(trim(header[i])) == lower_case(name)) return i;
    }
  }
  return std::nullopt;
}

Table read_table(const fs::path& file, const std::function<bool(const Table&)>& is_header,
                 const std::string& wanted) {
  if (!fs::is_regular_file(file)) throw UsageError("There is no file " + display_path(file) + '.');
  const std::string contents = read_file(file, size_limit);
  if (contents.find('\0') != std::string::npos) {
    throw UsageError(display_path(file) + " is a workbook or UTF-16 text, not CSV.",
                     "Save it as \"CSV UTF-8\".");
  }
  Table table{.has_byte_order_mark = contents.starts_with(byte_order_mark)};
  const std::string_view text = without_byte_order_mark(contents);
  bool unclosed = false;
  for (const char separator : {',', ';', '\t', '|'}) {
    table.separator = separator;
    std::optional<std::vector<Row>> rows = split_rows(text, separator);
    unclosed = unclosed || (!rows && separator == ',');
    for (std::size_t i = 0; rows && i < std::min<std::size_t>(rows->size(), 50); ++i) {
      table.header = (*rows)[i];
      if (!is_header(table)) continue;
      table.rows.assign(rows->begin() + i + 1, rows->end());
      for (Row& row : table.rows) row.resize(std::max(row.size(), table.header.size()));
      return table;
    }
  }
  if (unclosed) throw UsageError(display_path(file) + " has a quotation mark that is not closed.");
  throw UsageError(fmt::format("{} has no header row with {}.", display_path(file), wanted));
}

std::string to_csv(const Table& table) {
  std::string text(table.has_byte_order_mark ? byte_order_mark : "");
  const auto add = [&](Row row) {
    for (std::string& cell : row) cell = to_cell(cell, table.separator);
    text += join(row, {&table.separator, 1}) + '\n';
  };
  add(table.header);
  std::ranges::for_each(table.rows, add);
  return text;
}

std::optional<double> parse_decimal(std::string_view cell) {
  const std::string text = replace_all(trim(cell), ",", ".");
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace pmpp
