#include "grader/run/run.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/report/findings_page.hpp"
#include "grader/run/run_report.hpp"

namespace pmpp::cli {
namespace {

class Run final : public Command {
 public:
  Run() {
    name = "run";
    summary = "Build and run any CUDA program that has a main";
    examples = "  pmpp run add.cu -- 1000";
    options = {{"files", &files_, "FILE", "The program's source files"},
               {"-I", &include_folders_, "DIR", "Look for headers there too"},
               {"-D", &request_.files.definitions, "NAME[=VALUE]", "Define a macro"},
               device_option(),
               seed_option(),
               json_option()};
    passed_on = &request_.arguments;
  }

  int run() override {
    if (files_.empty()) throw UsageError("Which file?", "For example:\n" + examples);
    request_.files.sources.assign(files_.begin(), files_.end());
    request_.files.include_folders.assign(include_folders_.begin(), include_folders_.end());
    request_.seed = seed_.value_or(0);
    request_.capture_output = json;
    const RunResult result = run_program(find_toolkit(), request_);
    if (json) {
      fmt::print("{}\n", run_json(result));
    } else {
      Page page(stderr);
      print_findings(page, result.findings, 10);
      fmt::print(stderr, "{}", counts_table(result.launches));
    }
    return result.exit_code();
  }

 private:
  std::vector<std::string> files_;
  std::vector<std::string> include_folders_;
  RunRequest request_;
};

}  // namespace

std::unique_ptr<Command> run_command() {
  return std::make_unique<Run>();
}

}  // namespace pmpp::cli
