#include "grader/findings/report_file.hpp"

#include <fstream>

#include "grader/findings/json.hpp"

namespace pmpp {

void append_to_report_file(const fs::path& file, const SimulationReport& update) {
  std::ofstream(file, std::ios::app) << to_text(update) << '\n';
}

SimulationReport read_report_file(const fs::path& file) {
  SimulationReport sum;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    SimulationReport update = parse_simulation_report(line);
    for (LaunchRecord& launch : update.launches) sum.launches.push_back(std::move(launch));
    if (!update.findings.empty()) sum.findings = std::move(update.findings);
    sum.unsupported = std::move(update.unsupported);
    sum.instructions = update.instructions;
  }
  return sum;
}

}  // namespace pmpp
