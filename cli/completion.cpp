#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/support/paths.hpp"

namespace pmpp::cli {
namespace {

class Completion final : public Command {
 public:
  Completion() {
    name = "completion";
    summary = "Print the script with which a shell completes commands and exercises";
    examples =
        "  source <(pmpp completion bash)\n"
        "  source <(pmpp completion zsh)\n"
        "  pmpp completion fish | source";
    options = {{"shell", &shell_, "", "The shell", {"bash", "zsh", "fish"}}};
  }

  int run() override {
    if (shell_.empty()) throw UsageError("Which shell?", "For example:\n" + examples);
    fmt::print("{}", read_file(share_folder() / "cli/completion" / ("pmpp." + shell_)));
    return 0;
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> completion_command() {
  return std::make_unique<Completion>();
}

}  // namespace pmpp::cli
