#include "cli/command.hpp"
#include "cli/study_pages.hpp"

namespace pmpp::cli {
namespace {

class Status final : public Command {
 public:
  Status() {
    name = "status";
    summary = "Say where you are and what is next, as a bare `pmpp` does";
    examples = "  pmpp";
    options = {course_option()};
  }

  int run() override {
    Study study = open_study();
    Page page(stdout);
    page.line(study.course().title, Tone::strong);
    if (!study.workspace()) {
      page.line("This folder is in no workspace. Go into yours, or begin one:").line();
      suggest(page, "pmpp init cuda-course", "makes a folder with the lessons and exercises");
      suggest(page, "pmpp doctor", "tests this machine");
      suggest(page, "pmpp --help", "lists all commands");
      return 0;
    }
    put_tally(page, study, study.course().all());
    page.line(", in " + study.workspace()->root.string()).line();
    if (const Exercise* exercise = study.current()) {
      print_introduction(page.put("Next: "), study, *exercise);
      page.line();
      if (exercise == exercises_of(study.course(), exercise->chapter).front())
        suggest(page, "pmpp show " + chapter_name(exercise->chapter), "opens the chapter");
      suggest(page, "pmpp show", "has the whole lesson");
      suggest(page, "pmpp watch", "checks your file whenever you save it");
    } else {
      print_end(page, study);
      page.line();
      suggest(page, "pmpp progress", "shows your speedups");
    }
    suggest(page, "pmpp --help", "lists all commands");
    return 0;
  }

 private:
  static void suggest(Page& page, std::string command, std::string_view effect) {
    command.resize(24, ' ');
    page.put("  ").put(command, Tone::code).line(effect);
  }
};

}  // namespace

std::unique_ptr<Command> status_command() {
  return std::make_unique<Status>();
}

}  // namespace pmpp::cli
