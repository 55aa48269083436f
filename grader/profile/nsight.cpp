#include "grader/profile/nsight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

constexpr int limit_seconds = 300;

// Every field is quoted, and none that is read holds a quote.
std::vector<std::string_view> fields_of(std::string_view row) {
  const std::vector<std::string_view> pieces = split(row, '"');
  std::vector<std::string_view> fields;
  for (std::size_t i = 1; i < pieces.size(); i += 2) fields.push_back(pieces[i]);
  return fields;
}

fs::path find_ncu(const Toolkit& toolkit) {
  if (const auto found = find_program("ncu")) return *found;
  fs::path beside = toolkit.nvcc.parent_path() / "ncu";
  if (fs::exists(beside)) return beside;
  throw Error("Nsight Compute (ncu) is neither on PATH nor beside nvcc.",
              "It comes with the full CUDA toolkit, and on conda-forge as nsight-compute.");
}

}  // namespace

std::map<std::string, NsightFigures> read_nsight_table(std::string_view text) {
  std::map<std::string, NsightFigures> kernels;
  std::vector<std::string_view> heading;
  for (const std::string_view row : split(text, '\n')) {
    if (!row.starts_with('"')) continue;
    const std::vector<std::string_view> fields = fields_of(row);
    if (heading.empty()) {
      heading = fields;
      continue;
    }
    const auto field = [&](std::string_view name) {
      const std::size_t column = std::ranges::find(heading, name) - heading.begin();
      return std::string(column < std::min(heading.size(), fields.size()) ? fields[column] : "");
    };
    NsightFigures figures;
    for (const NsightMetric& metric : nsight_metrics) {
      const std::string digits = replace_all(field(metric.name), ",", "");
      char* end = nullptr;
      const double value = std::strtod(digits.c_str(), &end);
      if (!digits.empty() && *end == '\0') figures[metric.key] = value;
    }
    if (!figures.empty()) kernels.emplace(field("Kernel Name"), figures);
  }
  return kernels;
}

std::map<std::string, NsightFigures> run_nsight(const Toolkit& toolkit,
                                                const std::vector<std::string>& command) {
  std::vector<std::string> metrics;
  for (const NsightMetric& metric : nsight_metrics) metrics.emplace_back(metric.name);
  const TemporaryFolder folder;
  const fs::path log = folder.path() / "ncu.csv";
  // Its numbers follow the locale.
  Command profiled{
      .arguments = {find_ncu(toolkit), "--clock-control", "none", "--csv", "--page", "raw",
                    "--print-units", "base", "--print-kernel-base", "mangled", "--target-processes",
                    "all", "-c", "48", "--metrics", join(metrics, ","), "--log-file", log},
      .environment = {"LC_ALL=C"}};
  profiled.arguments.insert(profiled.arguments.end(), command.begin(), command.end());
  const Finished finished = run_command(profiled, limit_seconds);
  if (finished.timed_out)
    throw Error(fmt::format("Nsight Compute was still running after {} s.", limit_seconds));
  const std::string text = fs::exists(log) ? read_file(log) : "";
  auto kernels = read_nsight_table(text);
  if (kernels.empty() || !finished.status.succeeded()) {
    const std::size_t error = text.find("==ERROR==");
    throw explain_setup_failure(text.substr(std::min(error, text.size())) + finished.output);
  }
  return kernels;
}

}  // namespace pmpp
