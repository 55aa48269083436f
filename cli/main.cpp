#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/page.hpp"
#include "grader/support/shutdown.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

struct AddOption {
  CLI::App& app;
  const Option& option;

  CLI::Option* operator()(bool* flag) const {
    return app.add_flag(option.name, *flag, option.help);
  }
  template <class Value>
  CLI::Option* operator()(Value* value) const {
    CLI::Option* added =
        app.add_option(option.name, *value, option.help)->type_name(option.value_name);
    // Otherwise `-I dir file.cu` would take the file for a second folder.
    return option.name.starts_with('-') ? added->allow_extra_args(false) : added;
  }
};

CLI::App* add_command(CLI::App& app, CLI::App& course, const Command& command,
                      const std::vector<std::string>& words) {
  const bool for_authors = command.name.starts_with("course ");
  const std::string word = command.name.substr(command.name.find(' ') + 1);
  CLI::App* parser = (for_authors ? course : app).add_subcommand(word, command.summary);
  if (command.hidden) parser->group("");
  // Building every command's options would take longer than most commands do.
  if (std::ranges::count(words, word) == 0) return parser;
  parser->footer("Examples:\n" + command.examples);
  for (const Option& option : command.options) {
    CLI::Option* added = std::visit(AddOption{*parser, option}, option.target);
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  }
  return parser;
}

int report(const Error& error, bool json, int status) {
  if (json) fmt::print("{}", error_json(error));
  Page(stderr).put("pmpp: ", Tone::bad).explain(error);
  return status;
}

int parse_and_run(std::vector<std::string> words) {
  if (words.empty()) return status_command()->run();
  CLI::App app("pmpp: a CUDA course and grader", "pmpp");
  app.set_version_flag("--version", "pmpp " PMPP_VERSION);
  app.require_subcommand(0, 1);
  CLI::App* course =
      app.add_subcommand("course", "Tools for authors and instructors")->require_subcommand(1);
  std::vector<std::pair<std::unique_ptr<Command>, CLI::App*>> commands;
  std::vector<std::string> names{"course"};
  for (std::unique_ptr<Command>& made : all_commands()) {
    auto& [command, parser] = commands.emplace_back(std::move(made), nullptr);
    parser = add_command(app, *course, *command, words);
    names.push_back(command->name);
    const auto dashes = std::ranges::find(words, "--");
    if (command->passed_on == nullptr || dashes == words.end() || words.front() != command->name)
      continue;
    command->passed_on->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  app.footer(
      "Examples:\n"
      "  pmpp init cuda-course && cd cuda-course\n"
      "  pmpp watch\n"
      "  pmpp check --help");

  if (!words.empty() && !words.front().starts_with('-') &&
      std::ranges::count(names, words.front()) == 0) {
    const std::string meant = nearest(words.front(), names);
    throw UsageError(fmt::format("There is no command called \"{}\".", words.front()),
                     meant.empty() ? "`pmpp --help` lists them."
                                   : fmt::format("Did you mean `pmpp {}`?", meant));
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw UsageError(error.what(), "Add --help to see the options.");
  }
  for (const auto& [command, parser] : commands) {
    if (parser->parsed()) return command->run();
  }
  fmt::print("{}", app.help());
  return 0;
}

}  // namespace
}  // namespace pmpp::cli

int main(int argc, char** argv) {
  using namespace pmpp;
  const CleanShutdown shutdown;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto own_words_end = std::ranges::find(words, "--");
  const bool json = std::find(words.begin(), own_words_end, "--json") != own_words_end;
  try {
    return cli::parse_and_run(words);
  } catch (const UsageError& error) {
    return cli::report(error, json, cli::wrong_usage);
  } catch (const Error& error) {
    return cli::report(error, json, cli::not_judged);
  } catch (const std::exception& error) {
    return cli::report(Error(error.what()), json, cli::not_judged);
  }
}
