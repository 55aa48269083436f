#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grader/findings/simulation.hpp"

namespace pmpp::simulator {

/// Turns the device's report, which grows with every launch, into one with a finding per bug, and
/// keeps the report file up to date.
class Reporter {
 public:
  /// Empties `file`, unless that is no name.
  Reporter(SimulationReport& report, std::string file);

  /// Adds a finding unless its bug is known. Either way, returns its place in the report.
  std::size_t add(Finding finding);
  void set_severity(std::size_t finding, Severity severity);

  /// Writes what is new to the file. `in_full` also catches findings that were changed in place.
  void publish(bool in_full = false);
  [[nodiscard]] SimulationReport whole_report();

 private:
  void sift();
  [[nodiscard]] SimulationReport summary(bool with_findings, std::size_t first_launch) const;

  SimulationReport* report_;
  std::string file_;
  std::vector<std::size_t> distinct_;  // places in report_->findings
  std::size_t sifted_ = 0;
  std::size_t published_launches_ = 0;
  bool published_unsupported_ = false;
  bool findings_changed_ = false;
};

}  // namespace pmpp::simulator
