#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/page.hpp"

namespace pmpp::cli {
namespace {

class List final : public Command {
 public:
  List() {
    name = "list";
    summary = "Show the exercises, in the order of study";
    examples = "  pmpp list";
    options = {course_option(), json_option()};
  }

  int run() override {
    const Course opened = course();
    if (json) {
      fmt::print("{}", course_json(opened));
      return 0;
    }
    Page page(stdout);
    for (const Chapter& chapter : opened.chapters) {
      page.line(fmt::format("{}  {}", chapter_name(chapter.number), chapter.title), Tone::strong);
      for (const Exercise& exercise : opened.exercises) {
        if (exercise.chapter != chapter.number) continue;
        page.put(fmt::format("  {:<26} {}", exercise.id, exercise.title));
        page.line(exercise.peer ? " (capstone)" : "", Tone::faint);
      }
    }
    return 0;
  }
};

}  // namespace

std::unique_ptr<Command> list_command() {
  return std::make_unique<List>();
}

}  // namespace pmpp::cli
