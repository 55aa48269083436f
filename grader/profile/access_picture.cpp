#include "grader/profile/access_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::int64_t sector_bytes = 32;
constexpr std::int64_t word_bytes = 4;
constexpr std::int64_t banks = 32;
constexpr std::size_t most_rows = 6;

std::string heading(const AccessSample& sample, const char* unit) {
  return fmt::format(
      "One warp's {} {}{}, {} bytes a lane, takes {}{}.", sample.space, sample.kind,
      sample.variable.empty() ? "" : " of " + sample.variable, sample.size,
      counted(sample.cost, unit),
      sample.cost > sample.ideal ? fmt::format(" where {} would do", sample.ideal) : "");
}

std::string lanes_text(const std::vector<std::size_t>& lanes) {
  if (lanes.size() == 1) return fmt::format("lane {}", lanes[0]);
  if (lanes.back() - lanes[0] + 1 == lanes.size())
    return fmt::format("lanes {}-{}", lanes[0], lanes.back());
  return fmt::format("lane {} and {} more", lanes[0], lanes.size() - 1);
}

void cut_short(std::vector<std::string>& rows, const char* what) {
  if (rows.size() <= most_rows + 1) return;
  const std::size_t more = rows.size() - most_rows;
  rows.resize(most_rows);
  rows.push_back(fmt::format("... and {} more {}", more, what));
}

std::vector<std::string> draw_sectors(const AccessSample& sample) {
  struct Sector {
    std::string bytes = std::string(sector_bytes, '.');
    std::vector<std::size_t> lanes;
  };
  std::map<std::int64_t, Sector> sectors;
  for (std::size_t lane = 0; lane < sample.positions.size(); ++lane) {
    const std::int64_t position = sample.positions[lane];
    if (position < 0) continue;
    Sector& sector = sectors[position / sector_bytes];
    const auto first = sector.bytes.begin() + position % sector_bytes;
    std::fill_n(first, std::min<std::ptrdiff_t>(sample.size, sector.bytes.end() - first), '#');
    sector.lanes.push_back(lane);
  }
  std::vector<std::string> rows;
  rows.reserve(sectors.size());
  for (const auto& [number, sector] : sectors) {
    rows.push_back(fmt::format("byte {:>11}  [{}]  {}", format_count(number * sector_bytes),
                               sector.bytes, lanes_text(sector.lanes)));
  }
  cut_short(rows, "sectors");
  rows.insert(rows.begin(), {heading(sample, "sector"),
                             "Memory moves whole 32-byte sectors; # is a byte that is used."});
  return rows;
}

// Each lane goes into the first row where its bank is free, or already holds its word. Wide
// accesses that conflict are drawn for the worst group of lanes that is served together.
std::vector<std::string> stack_in_banks(const AccessSample& sample, std::size_t first,
                                        std::size_t lanes) {
  std::vector<std::string> rows;
  std::map<std::int64_t, std::set<std::int64_t>> words;  // by bank
  for (std::size_t lane = first; lane < std::min(first + lanes, sample.positions.size()); ++lane) {
    if (sample.positions[lane] < 0) continue;
    const std::int64_t word = sample.positions[lane] / word_bytes;
    if (!words[word % banks].insert(word).second) continue;
    const std::size_t row = words[word % banks].size() - 1;
    if (row == rows.size()) rows.emplace_back(2 * banks, ' ');
    const std::size_t cell = 2 * (word % banks);
    const std::size_t width = std::min<std::size_t>(
        2 * std::max<std::int64_t>(sample.size / word_bytes, 1), 2 * banks - cell);
    rows[row].replace(cell, width, std::string(width - 1, '#') + ' ');
  }
  for (std::string& row : rows) {
    for (std::size_t cell = 0; cell < row.size(); cell += 2)
      row[cell] = row[cell] == '#' ? '#' : '.';
  }
  return rows;
}

std::vector<std::string> draw_banks(const AccessSample& sample) {
  const std::size_t together =
      banks * word_bytes / std::clamp<std::int64_t>(sample.size, word_bytes, 16);
  std::vector<std::string> rows;
  std::size_t drawn = 0;
  for (std::size_t first = 0; first < sample.positions.size(); first += together) {
    std::vector<std::string> group = stack_in_banks(sample, first, together);
    if (group.size() <= rows.size()) continue;
    rows = std::move(group);
    drawn = first;
  }
  for (std::size_t row = 0; row < rows.size(); ++row)
    rows[row] = fmt::format("turn {:<3}{}", row + 1, trim(rows[row]));
  cut_short(rows, "turns");
  std::string scale = "bank    ";
  for (int bank = 0; bank < banks; bank += 4) scale += fmt::format("{:<8}", bank);
  rows.insert(rows.begin(),
              {heading(sample, "wavefront"),
               fmt::format("A bank serves one word a turn; # is a word for lanes {}-{}.", drawn,
                           drawn + together - 1),
               std::string(trim(scale))});
  return rows;
}

}  // namespace

std::vector<std::string> draw_access(const AccessSample& sample) {
  return sample.space == "shared" ? draw_banks(sample) : draw_sectors(sample);
}

}  // namespace pmpp
