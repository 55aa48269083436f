#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "grader/findings/launch_record.hpp"
#include "grader/support/process.hpp"

namespace pmpp::test {

inline const fs::path counts_folder = PMPP_COUNTS_DIR;

Finished run_pmpp(std::vector<std::string> arguments);
/// With --json added.
nlohmann::json ask_pmpp(std::vector<std::string> arguments);

/// Simulates one of programs/. Each launch goes by the label that the program prints for it.
std::map<std::string, LaunchRecord> simulate(const std::string& program,
                                             const std::string& mode = "");

/// The rows of one of recorded/, by their first column.
std::map<std::string, std::map<std::string, double>> read_recording(const std::string& file);

}  // namespace pmpp::test
