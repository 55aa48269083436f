#include <fmt/core.h>

#include "grader/support/text.hpp"
#include "tests/runtime/running.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;
using namespace pmpp::testing;

TEST_CASE("the runtime answers as a real GPU's did") {
  const std::string program = runtime_file("recorded/calls.cu");
  const std::vector<ProgramCase> cases = cases_in(program);
  REQUIRE(cases.size() > 10);
  for (const ProgramCase& calls : cases) {
    const Simulated run = simulate({program, "--", calls.name});
    const std::string recording = read_file(runtime_file("recorded/" + calls.name + ".txt"));
    // The one answer that 12.x gives differently.
    const std::string answers = replace_all(run.output, "InvalidConfiguration", "InvalidValue");
    const auto expected = split(recording, '\n');
    const auto given = split(answers, '\n');
    INFO(calls.name);
    CHECK(run.exit_code == 0);
    CHECK(given.size() == expected.size());
    for (std::size_t i = 0; i < std::min(given.size(), expected.size()); ++i) {
      CHECK(std::string(given[i]) == std::string(expected[i]));
    }
  }
}

TEST_CASE("each mistake in host code gives one finding, at its line") {
  const std::string program = runtime_file("programs/mistakes.cu");
  const std::vector<ProgramCase> cases = cases_in(program);
  REQUIRE(cases.size() > 30);
  for (const ProgramCase& mistake : cases) {
    const Simulated run = simulate({program, "--", mistake.name});
    INFO(mistake.name << '\n' << run.summary);
    CHECK(run.findings.size() == 1);
    if (run.findings.empty()) continue;
    const Finding& found = run.findings.front();
    const bool is_error = found.severity == Severity::error;
    const std::size_t colon = mistake.mark.find(':');
    CHECK(fmt::format("{} {} {}", is_error ? "error" : "note", found.kind, found.cause) ==
          mistake.mark.substr(0, colon));
    CHECK_CONTAINS(found.message, mistake.mark.substr(colon + 2));
    CHECK(found.where.line == mistake.marked_line);
    CHECK_CONTAINS(found.where.text, mistake.mark);
    const int own = run.exit_code.value_or(3);
    CHECK(run.status == (own == 0 && is_error ? 1 : own));
  }
}

TEST_CASE("correct host code gives right results and no finding") {
  const std::string program = runtime_file("programs/correct.cu");
  const std::vector<ProgramCase> cases = cases_in(program);
  REQUIRE(cases.size() > 10);
  for (const ProgramCase& correct : cases) {
    const Simulated run = simulate({program, "--", correct.name});
    INFO(correct.name << '\n' << run.summary);
    CHECK(run.status == 0);
    CHECK(run.findings.empty());
  }

  const auto output_of = [&](const char* name) { return simulate({program, "--", name}).output; };
  CHECK(output_of("kernel_output_appears_at_the_wait") == "before\ndevice\nafter\n");
  const std::string times = output_of("elapsed_time_follows_the_work");
  CHECK(output_of("elapsed_time_follows_the_work") == times);
}
