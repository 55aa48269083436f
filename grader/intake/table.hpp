#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace pmpp {

using Row = std::vector<std::string>;

/// A spreadsheet as it is saved in CSV. Cells keep their bytes, whatever the encoding.
struct Table {
  char separator = ',';
  bool has_byte_order_mark = false;
  Row header;
  std::vector<Row> rows;  // none empty, and none shorter than the header

  /// The first column with one of these names, whatever its letter case.
  std::optional<std::size_t> column(const std::vector<std::string_view>& names) const;
};

/// Rows above the first that `is_header` accepts are titles. Throws a UsageError, which says
/// `wanted` of the header if there is none.
Table read_table(const fs::path& file, const std::function<bool(const Table&)>& is_header,
                 const std::string& wanted);

/// No cell can become a formula.
std::string to_csv(const Table& table);

/// A number with a decimal point or comma.
std::optional<double> parse_decimal(std::string_view cell);

}  // namespace pmpp
