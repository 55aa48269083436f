#include "cli/command.hpp"
#include "grader/report/page.hpp"
#include "grader/study/originals.hpp"

namespace pmpp::cli {
namespace {

class Reset final : public Command {
 public:
  Reset() {
    name = "reset";
    summary = "Put an exercise's stub back, and keep a copy of your file";
    examples = "  pmpp reset ch10-reduction";
    options = {{"exercise", &name_, "ID", "The exercise"}, course_option()};
  }

  int run() override {
    if (name_.empty()) throw UsageError("Which exercise?", "For example:\n" + examples);
    Study study = open_study({name_});
    const Exercise& exercise = *study.target(name_).exercise;
    const study::Reset done = study::reset(study, exercise);
    Page page(stdout);
    page.put(display_path(study.file_of(exercise)), Tone::code)
        .line(done.changed ? " is the stub again." : " is the stub already.");
    if (!done.copy.empty())
      page.put("Your file is kept as ").line(display_path(done.copy), Tone::code);
    return 0;
  }

 private:
  std::string name_;
};

}  // namespace

std::unique_ptr<Command> reset_command() {
  return std::make_unique<Reset>();
}

}  // namespace pmpp::cli
