#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

// The zero-width \& keeps a leading dot or quote from being read as a request.
std::string roff(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n'))
    lines += fmt::format("\\&{}\n", replace_all(replace_all(trim(line), "\\", "\\e"), "-", "\\-"));
  return lines;
}

std::string describe(const Command& command) {
  std::string text = fmt::format(".SS pmpp {}\n{}", command.name, roff(command.summary + '.'));
  for (const Option& option : command.options) {
    const std::string value =
        option.choices.empty() ? option.value_name : join(option.choices, "|");
    text += ".TP\n.B " + roff(option.name.starts_with('-') ? option.name + ' ' + value : value);
    text += roff(option.help + '.');
  }
  return text + ".PP\n.EX\n" + roff(command.examples) + ".EE\n";
}

/// The build makes the man page with this, so that it cannot fall behind the options.
class Manual final : public Command {
 public:
  Manual() {
    name = "manual";
    hidden = true;
  }

  int run() override {
    std::string commands;
    for (const auto& command : all_commands()) {
      if (!command->hidden) commands += describe(*command);
    }
    const std::string frame = read_file(share_folder() / "cli/manual.roff");
    fmt::print("{}", replace_all(frame, "@COMMANDS@\n", commands));
    return 0;
  }
};

}  // namespace

std::unique_ptr<Command> manual_command() {
  return std::make_unique<Manual>();
}

}  // namespace pmpp::cli
