#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/support/files.hpp"

namespace pmpp::testing {

/// What `pmpp run --device sim --json` says, and its own exit status.
struct Simulated {
  int status = 0;
  std::optional<int> exit_code;
  std::string output;
  std::vector<Finding> findings;
  std::vector<std::string> kernels;
  std::string summary;  // of all this, for a failing test to show
};

Simulated simulate(const std::vector<std::string>& arguments);

std::string pmpp_program();
/// `name` is relative to this folder.
std::string runtime_file(const std::string& name);

/// A CASE of programs/cases.cuh.
struct ProgramCase {
  std::string name;
  int marked_line = 0;  // the one that ends in a comment, if any
  std::string mark;
};

std::vector<ProgramCase> cases_in(const fs::path& program);

}  // namespace pmpp::testing
