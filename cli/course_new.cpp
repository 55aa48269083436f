#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/authoring/scaffold.hpp"
#include "grader/report/page.hpp"

namespace pmpp::cli {
namespace {

class CourseNew final : public Command {
 public:
  CourseNew() {
    name = "course new";
    summary = "Start an exercise or a problem of your own, in a new course or an existing one";
    examples =
        "  pmpp course new ch01-sum --problem reduction --course my-course\n"
        "  pmpp course new ch02-tiles --like ch05-tiled-matmul\n"
        "  pmpp course new ch03-saxpy --new-problem saxpy --title \"Scale and add\"";
    options = {
        {"id", &wanted_.id, "ID", "The new exercise, such as ch01-sum"},
        {"--problem", &wanted_.problem, "NAME", "Copy an exercise on this problem"},
        {"--like", &wanted_.like, "ID", "Copy this exercise, of your course or of pmpp's"},
        {"--new-problem", &wanted_.new_problem, "NAME", "Also start a problem: problems/NAME.cpp"},
        {"--title", &wanted_.title, "TEXT", "The exercise's title"},
        {"--course", &course_folder_, "DIR",
         "The course, which is made if need be (default: the one that you are in)"}};
  }

  int run() override {
    const int ways =
        !wanted_.problem.empty() + !wanted_.like.empty() + !wanted_.new_problem.empty();
    if (wanted_.id.empty() || ways != 1) {
      throw UsageError(
          "Give the new exercise's id, and one of --problem, --like and --new-problem.",
          "For example: pmpp course new ch01-sum --problem reduction --course my-course");
    }
    wanted_.course = course_folder_;
    const authoring::Scaffolded done = authoring::scaffold(wanted_);
    Page page(stdout);
    page.line(fmt::format("Added {}{}. These files are yours to edit:", wanted_.id,
                          done.model.empty() ? "" : ", as a copy of " + done.model));
    for (const fs::path& file : done.files) page.line("  " + display_path(file), Tone::code);
    page.line().line(course_folder_.empty() ? "After a change:"
                                            : "After a change, in the course's folder:");
    page.line("  pmpp course record --stubs", Tone::code);
    page.line("  pmpp course verify " + wanted_.id, Tone::code);
    return 0;
  }

 private:
  authoring::NewExercise wanted_;
};

}  // namespace

std::unique_ptr<Command> course_new_command() {
  return std::make_unique<CourseNew>();
}

}  // namespace pmpp::cli
