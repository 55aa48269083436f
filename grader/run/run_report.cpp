#include "grader/run/run_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

struct Column {
  const char* counter;
  const char* upper_heading;
  const char* lower_heading;
};

constexpr std::array columns{
    Column{"launches", "", "launches"},
    Column{"threads", "", "threads"},
    Column{"global_load_sectors", "global load", "sectors"},
    Column{"global_store_sectors", "global store", "sectors"},
    Column{"shared_load_wavefronts", "shared load", "wavefronts"},
    Column{"shared_store_wavefronts", "shared store", "wavefronts"},
};
constexpr std::size_t most_rows = 12;
constexpr std::size_t longest_name = 28;

using Row = std::vector<std::string>;

std::vector<LaunchRecord> sum_by_kernel(const std::vector<LaunchRecord>& launches) {
  std::vector<LaunchRecord> sums;
  for (const LaunchRecord& launch : launches) {
    const auto known = std::ranges::find(sums, launch.symbol, &LaunchRecord::symbol);
    Counts& sum =
        (known != sums.end() ? *known : sums.emplace_back(LaunchRecord{launch.name, launch.symbol}))
            .counts;
    std::uint64_t threads = 1;
    for (const int axis : {0, 1, 2})
      threads *= std::uint64_t{launch.grid[axis]} * launch.block[axis];
    Counts counts = launch.counts;
    counts["launches"] = 1;
    counts["threads"] = threads;
    for (const Column& column : columns) sum[column.counter] += counts[column.counter];
  }
  return sums;
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string run_json(const RunResult& result) {
  using Json = nlohmann::json;
  return dump({{"format", 1},
               {"device", result.simulated ? "simulator" : "gpu"},
               {"exit_code", result.status ? Json(result.status->code) : Json()},
               {"stdout", result.output},
               {"findings", result.findings},
               {"kernels", result.launches}},
              2);
}

std::string counts_table(const std::vector<LaunchRecord>& launches) {
  std::vector<LaunchRecord> sums = sum_by_kernel(launches);
  if (sums.empty()) return {};
  const std::size_t left_out = sums.size() - std::min(sums.size(), most_rows);
  sums.resize(sums.size() - left_out);

  std::vector<Row> rows{{""}, {"kernel"}};
  for (const Column& column : columns) {
    rows[0].emplace_back(column.upper_heading);
    rows[1].emplace_back(column.lower_heading);
  }
  for (const LaunchRecord& sum : sums) {
    Row& row = rows.emplace_back(Row{printable(sum.name, longest_name)});
    for (const Column& column : columns) row.push_back(format_count(sum.counts.at(column.counter)));
  }
  if (left_out == 0) return aligned(rows);
  return aligned(rows) +
         fmt::format("and {}; --json lists them all\n", counted(left_out, "more kernel"));
}

}  // namespace pmpp
