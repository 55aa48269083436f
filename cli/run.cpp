#include "grader/run/run.hpp"

#include <fmt/core.h>

#include <cstring>

#include "cli/command.hpp"
#include "grader/report/busy_line.hpp"
#include "grader/report/findings_page.hpp"
#include "grader/report/result_page.hpp"
#include "grader/run/run_report.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

class Run final : public Command {
 public:
  Run() {
    name = "run";
    summary = "Build and run any CUDA program that has a main";
    examples =
        "  pmpp run add.cu -- 1000\n"
        "  pmpp run main.cu kernels.cu -I include -D TILE=32 --device sim";
    options = {{"files", &files_, "FILE", "The program's source files"},
               {"-I", &include_folders_, "DIR", "Look for headers there too"},
               {"-D", &request_.files.definitions, "NAME[=VALUE]", "Define a macro"},
               device_option(),
               gpu_option(),
               seed_option(),
               {"--optimised-only", &request_.optimised_only, "",
                "Simulate only the optimised build: faster, but it hides some bugs"},
               json_option()};
    passed_on = &request_.arguments;
  }

  int run() override {
    if (files_.empty()) throw UsageError("Which file?", "For example:\n" + examples);
    request_.files.sources.assign(files_.begin(), files_.end());
    request_.files.include_folders.assign(include_folders_.begin(), include_folders_.end());
    request_.device = device();
    request_.seed = seed_.value_or(0);
    request_.capture_output = json;
    const RunResult result = build_and_run();
    if (json) {
      fmt::print("{}\n", run_json(result));
    } else {
      print(result);
    }
    return result.exit_code();
  }

 private:
  RunResult build_and_run() {
    std::optional<BusyLine> busy("Compiling");
    request_.when_built = [&] { busy.reset(); };
    return run_program(find_toolkit(), request_);
  }

  static void print(const RunResult& result) {
    constexpr std::size_t most_findings = 10;
    Page page(stderr);
    if (result.status && result.status->signal != 0) {
      page.line(
          fmt::format("The program was ended by a signal: {}.", strsignal(result.status->signal)),
          Tone::bad);
    }
    print_findings(page, result.findings, most_findings);
    const std::string table = counts_table(result.launches);
    if (!table.empty()) page.line();
    for (const std::string_view row : split(table, '\n')) page.line(row);
    if (result.no_gpu) print_no_gpu(page.line(), *result.no_gpu);
  }

  std::vector<std::string> files_;
  std::vector<std::string> include_folders_;
  RunRequest request_;
};

}  // namespace

std::unique_ptr<Command> run_command() {
  return std::make_unique<Run>();
}

}  // namespace pmpp::cli
