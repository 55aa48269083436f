#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "grader/run/run_report.hpp"
#include "grader/support/error.hpp"
#include "grader/support/shutdown.hpp"

using namespace pmpp;

int main(int argc, char** argv) {
  const CleanShutdown shutdown;
  RunRequest request;
  std::string device;
  char** const dashes = std::find(argv, argv + argc, std::string("--"));
  if (dashes != argv + argc) request.arguments.assign(dashes + 1, argv + argc);
  CLI::App app("pmpp");
  CLI::App& run = *app.add_subcommand("run");
  run.add_option("files", request.files.sources)->required();
  run.add_option("-I", request.files.include_folders)->allow_extra_args(false);
  run.add_option("-D", request.files.definitions)->allow_extra_args(false);
  run.add_option("--device", device);
  run.add_option("--seed", request.seed);
  run.add_flag("--json", request.capture_output);
  CLI11_PARSE(app, dashes - argv, argv);
  try {
    const RunResult result = run_program(find_toolkit(), request);
    if (request.capture_output) {
      fmt::print("{}\n", run_json(result));
      return result.exit_code();
    }
    for (const Finding& found : result.findings) {
      fmt::print(stderr, "{}:{}: {} ({}): {}\n  {}\n", found.where.file, found.where.line,
                 found.kind, found.cause, found.message, found.advice);
    }
    fmt::print(stderr, "{}", counts_table(result.launches));
    return result.exit_code();
  } catch (const Error& error) {
    fmt::print(stderr, "pmpp: {}\n{}\n", error.what(), error.remedy());
    return 3;
  }
}
