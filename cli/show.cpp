#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "grader/course/names.hpp"

namespace pmpp::cli {
namespace {

class Show final : public Command {
 public:
  Show() {
    name = "show";
    summary = "Show an exercise's lesson, or a chapter's opening page";
    examples =
        "  pmpp show\n"
        "  pmpp show tiled-matmul\n"
        "  pmpp show ch05";
    options = {
        {"exercise", &name_, "ID", "An exercise or a chapter (default: the current exercise)"},
        course_option()};
  }

  int run() override {
    Study study = open_study({name_});
    Page page(stdout);
    if (const Chapter* chapter = find_chapter(study.course(), name_)) {
      print_chapter_page(page, study.course(), *chapter);
    } else {
      print_lesson(page, study, *study.target(name_).exercise);
    }
    return 0;
  }

 private:
  std::string name_;
};

}  // namespace

std::unique_ptr<Command> show_command() {
  return std::make_unique<Show>();
}

}  // namespace pmpp::cli
