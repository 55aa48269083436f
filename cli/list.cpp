#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "grader/study/study_json.hpp"

namespace pmpp::cli {
namespace {

class List final : public Command {
 public:
  List() {
    name = "list";
    summary = "Show the exercises in the order of study, each with its state";
    examples =
        "  pmpp list\n"
        "  pmpp list ch10";
    options = {{"exercises", &names_, "ID", "Chapters or exercises (default: all)"},
               course_option(),
               json_option()};
  }

  int run() override {
    Study study = open_study(names_);
    const std::vector<const Exercise*> exercises = chosen_or_all(study.course(), names_);
    if (json) {
      fmt::print("{}", study_json(study, exercises));
      return 0;
    }
    Page page(stdout);
    print_list(page, study, exercises);
    if (study.workspace()) {
      put_tally(page.line(), study, exercises);
      page.line();
    }
    return 0;
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Command> list_command() {
  return std::make_unique<List>();
}

}  // namespace pmpp::cli
