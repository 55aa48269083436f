#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

using Words = std::vector<std::string>;

/// Answers the scripts in cli/completion/. After `--` come the words typed so far, the unfinished
/// one last. Each line of the answer is a word, a tab and its meaning; with none, files are
/// offered.
class Complete final : public Command {
 public:
  Complete() {
    name = "complete";
    hidden = true;
    passed_on = &words_;
  }

  int run() override {
    if (words_.empty()) return 0;
    typed_ = words_.back();
    words_.pop_back();
    const std::string line = join(words_, " ") + ' ';
    const std::vector<std::unique_ptr<Command>> commands = all_commands();
    for (const auto& command : commands) {
      if (!command->hidden && line.starts_with(command->name + ' ')) return complete(*command);
    }
    if (words_.empty()) offer("course", "Tools for authors and instructors");
    for (const auto& command : commands) {
      const std::size_t space = command->name.find(' ');
      if (!command->hidden && command->name.substr(0, space + 1) == (words_.empty() ? "" : line))
        offer(command->name.substr(space + 1), command->summary);
    }
    return 0;
  }

 private:
  int complete(const Command& command) {
    const auto given = std::ranges::find(command.options, words_.back(), &Option::name);
    if (given != command.options.end() && given->name.starts_with('-') &&
        !std::holds_alternative<bool*>(given->target)) {
      offer_values(*given);
    } else if (typed_.starts_with('-')) {
      for (const Option& option : command.options) offer(option.name, option.help);
      offer("--help", "Show the options and examples");
    } else if (!command.options.empty() && !command.options.front().name.starts_with('-')) {
      offer_values(command.options.front());
    }
    return 0;
  }

  void offer_values(const Option& option) {
    for (const std::string& choice : option.choices) offer(choice, "");
    if (option.value_name != "ID") return;
    const auto folder = std::ranges::find(words_, "--course");
    if (words_.end() - folder > 1) course_folder_ = folder[1];
    const Study study = open_study();
    for (const Exercise& exercise : study.course().exercises) offer(exercise.id, exercise.title);
  }

  void offer(const std::string& word, const std::string& meaning) const {
    if (word.starts_with(typed_)) fmt::print("{}\t{}\n", word, printable(meaning));
  }

  Words words_;
  std::string typed_;
};

}  // namespace

std::unique_ptr<Command> complete_command() {
  return std::make_unique<Complete>();
}

}  // namespace pmpp::cli
