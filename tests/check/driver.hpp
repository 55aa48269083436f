#pragma once

#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/support/process.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::testing {

using Words = std::vector<std::string>;

inline const fs::path source_root = PMPP_ROOT;

struct Ran {
  int status = 0;
  std::string out;
  std::string err;

  /// The value at a JSON pointer in the output; text comes without its quotes.
  std::string at(const std::string& pointer) const;
  double number(const std::string& pointer) const { return std::stod(at(pointer)); }

  // These are of the first result of `check --json`.
  std::string verdict() const { return at("/results/0/verdict"); }
  std::vector<Finding> errors() const;
  /// Each error as "kind cause", one to a line.
  std::string causes() const;
  /// How many cases failed on the device that gave the verdict.
  int failed_cases() const;
};

/// A scratch folder in which pmpp is run.
class Desk {
 public:
  fs::path path() const { return folder_.path(); }
  fs::path write(const fs::path& name, std::string_view contents) const;
  Command command(const Words& arguments) const;
  Ran run(const Words& arguments) const;
  /// `check --json --no-timing --fresh` of `source`.
  Ran check(const std::string& exercise, std::string_view source, const Words& more) const;

  Words environment;

 private:
  TemporaryFolder folder_;
};

/// Ends the test as skipped unless a GPU works.
void require_gpu();

/// A file for ch10-reduction whose `solve` has this body. The body may call `sum()`, which gives
/// the right answer.
std::string reduction(const std::string& body, const std::string& before = "");

}  // namespace pmpp::testing

#define PMPP_JOIN_TOKENS(a, b) a##b
#define PMPP_JOIN(a, b) PMPP_JOIN_TOKENS(a, b)

/// Two tests with one body, in which `device` is "sim" or "gpu".
#define TEST_ON_BOTH(name)                                                \
  static void PMPP_JOIN(on_device_, __LINE__)(const std::string& device); \
  TEST_CASE(name " (simulator)") {                                        \
    PMPP_JOIN(on_device_, __LINE__)("sim");                               \
  }                                                                       \
  TEST_CASE(name " (GPU)") {                                              \
    pmpp::testing::require_gpu();                                         \
    PMPP_JOIN(on_device_, __LINE__)("gpu");                               \
  }                                                                       \
  static void PMPP_JOIN(on_device_, __LINE__)(const std::string& device)
