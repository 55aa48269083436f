#include "cli/command.hpp"
#include "cli/study_pages.hpp"

namespace pmpp::cli {
namespace {

class Hint final : public Command {
 public:
  Hint() {
    name = "hint";
    summary = "Give one more hint each time";
    examples =
        "  pmpp hint\n"
        "  pmpp hint ch10-reduction --all";
    options = {{"exercise", &name_, "ID", "The exercise (default: the current one)"},
               {"--all", &all_, "", "Give every hint at once"},
               course_option()};
  }

  int run() override {
    Study study = open_study({name_});
    Page page(stdout);
    print_hints(page, study, *study.target(name_).exercise, all_);
    return 0;
  }

 private:
  std::string name_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> hint_command() {
  return std::make_unique<Hint>();
}

}  // namespace pmpp::cli
