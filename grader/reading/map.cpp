#include <fmt/core.h>

#include "grader/reading/reading.hpp"

namespace pmpp::reading {
namespace {

constexpr std::int64_t most_rows = 10;
constexpr std::int64_t most_columns = 72;

struct Cell {
  std::size_t elements = 0;
  std::size_t wrong = 0;
  std::size_t unwritten = 0;

  char mark() const {
    if (wrong == 0) return '.';
    if (unwritten == elements) return '?';
    return 4 * wrong >= 3 * elements ? '#' : '+';
  }
};

std::int64_t divide_up(std::int64_t count, std::int64_t by) {
  return (count + by - 1) / by;
}

}  // namespace

std::vector<std::string> draw_map(const Output& output) {
  const std::size_t axes = output.extents.size();
  if (axes < 2 || !output.is_exact || output.actual.size() < 12) return {};
  const std::int64_t rows = output.extents[axes - 2];
  const std::int64_t columns = output.extents[axes - 1];
  const std::int64_t high = divide_up(rows, most_rows);
  const std::int64_t wide = divide_up(columns, most_columns);
  std::vector cells(divide_up(rows, high), std::vector<Cell>(divide_up(columns, wide)));
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    Cell& cell =
        cells[output.coordinate(i, axes - 2) / high][output.coordinate(i, axes - 1) / wide];
    ++cell.elements;
    cell.wrong += output.is_wrong(i) ? 1 : 0;
    cell.unwritten += output.states[i] == State::unwritten ? 1 : 0;
  }

  std::vector<std::string> map(1);
  std::string marks;
  for (const std::vector<Cell>& line : cells) {
    std::string row;
    for (const Cell& cell : line) row += cell.mark();
    marks += row;
    map.push_back(fmt::format("{:>5} {}", (map.size() - 1) * high, row));
  }
  if (marks.find_first_not_of(marks[0]) == std::string::npos ||
      10 * output.wrong_count() > 9 * output.actual.size()) {
    return {};
  }
  map[0] = fmt::format("{} with {}{}:  . right", output.name, output.case_name,
                       axes > 2 ? ", all planes" : "");
  for (const char* key : {"# wrong", "+ partly", "? unwritten"}) {
    if (marks.find(key[0]) != std::string::npos) map[0] += fmt::format("  {}", key);
  }
  return map;
}

}  // namespace pmpp::reading
