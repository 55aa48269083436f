// usage: corpus-check PMPP PROGRAM.cu
// Runs a program on the simulator and compares the findings with the comments on its lines:
//     // expect: KIND CAUSE ["variable"]         an error
//     // expect note: KIND CAUSE ["variable"]    a note
// The finding's variable must start with the quoted text. Any other finding fails the test, except
// for notes on leaks. A program under bugs/ must expect something. One under correct/ may expect
// only notes, and must exit with 0. Two schedules must give the same findings, and a correct
// program must also pass with only its optimised build.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

using namespace pmpp;

namespace {

constexpr double time_limit_seconds = 500;

std::vector<Finding> read_expectations(const fs::path& program) {
  const std::string source = read_file(program);
  std::vector<Finding> expectations;
  int number = 0;
  for (const std::string_view line : split(source, '\n')) {
    ++number;
    const std::size_t start = line.find("// expect");
    if (start == std::string_view::npos) continue;
    const auto words = split(line.substr(start), ' ');
    const bool is_note = words.size() > 2 && words[2] == "note:";
    const std::size_t kind = is_note ? 3 : 2;
    if (words.size() < kind + 2 || (!is_note && words[1] != "expect:")) {
      throw std::runtime_error(fmt::format("line {}: malformed expectation", number));
    }
    Finding& expected = expectations.emplace_back();
    expected.kind = words[kind];
    expected.cause = words[kind + 1];
    expected.severity = is_note ? Severity::note : Severity::error;
    expected.where = {program.string(), number, {}};
    expected.variable = between(line.substr(start), "\"", "\"");
  }
  return expectations;
}

nlohmann::json run_on_simulator(const std::string& pmpp, const fs::path& program,
                                const std::string& option) {
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  const Descriptor output(open(report.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  Command command;
  command.arguments = {pmpp, "run", program.string(), "--device", "sim", "--json", option};
  fmt::print("{}\n", join(command.arguments, " "));
  command.descriptors = {{output.get(), STDOUT_FILENO}};
  const Finished run = run_command(command, time_limit_seconds);
  const std::string text = read_file(report);
  nlohmann::json document = nlohmann::json::parse(text, nullptr, false);
  if (run.timed_out || run.status.code == 3 || !document.contains("findings")) {
    throw std::runtime_error(
        fmt::format("no verdict (status {}):\n{}{}", run.status.code, text, run.output));
  }
  return document;
}

bool matches(const Finding& found, const Finding& expected) {
  return found.kind == expected.kind && found.cause == expected.cause &&
         found.severity == expected.severity && found.where.line == expected.where.line &&
         fs::path(found.where.file).filename() == fs::path(expected.where.file).filename() &&
         found.variable.starts_with(expected.variable);
}

void print(std::string_view label, const Finding& finding) {
  fmt::print("{}: line {}: {} {} {} \"{}\"\n", label, finding.where.line,
             finding.severity == Severity::note ? "note" : "error", finding.kind, finding.cause,
             finding.variable);
  if (!finding.message.empty()) fmt::print("  {}\n  {}\n", finding.message, finding.advice);
  for (const RelatedLine& related : finding.related) {
    fmt::print("  line {}: {}\n", related.where.line, related.message);
  }
}

bool has_exactly(const nlohmann::json& document, std::vector<Finding> missing) {
  bool passed = true;
  for (const Finding& found : document.at("findings").get<std::vector<Finding>>()) {
    const auto match = std::ranges::find_if(
        missing, [&](const Finding& expected) { return matches(found, expected); });
    if (match != missing.end()) {
      missing.erase(match);
      print("found", found);
    } else if (found.kind != "leak" || found.severity == Severity::error) {
      print("UNEXPECTED", found);
      passed = false;
    }
  }
  for (const Finding& expected : missing) print("MISSING", expected);
  return passed && missing.empty();
}

bool is_clean(const nlohmann::json& document) {
  const auto findings = document.at("findings").get<std::vector<Finding>>();
  if (document.at("exit_code") == 0 && !has_error(findings)) return true;
  fmt::print("FAILED: {}\n", document.at("stdout").get<std::string>());
  for (const Finding& finding : findings) print("with", finding);
  return false;
}

bool check(const std::string& pmpp, const fs::path& program) {
  const std::vector<Finding> expected = read_expectations(program);
  const bool is_correct = program.parent_path().filename() == "correct";
  if (is_correct ? has_error(expected) : expected.empty()) {
    throw std::runtime_error("the program's expectations do not suit its folder");
  }
  for (const char* seed : {"--seed=0", "--seed=1"}) {
    const nlohmann::json document = run_on_simulator(pmpp, program, seed);
    if (!has_exactly(document, expected) || (is_correct && !is_clean(document))) return false;
  }
  return !is_correct || is_clean(run_on_simulator(pmpp, program, "--optimised-only"));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: corpus-check PMPP PROGRAM.cu\n");
    return 2;
  }
  try {
    return check(argv[1], fs::absolute(argv[2])) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print("{}: {}\n", argv[2], error.what());
    return 1;
  }
}
