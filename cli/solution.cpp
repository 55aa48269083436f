#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "cli/command.hpp"
#include "grader/report/page.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

class Solution final : public Command {
 public:
  Solution() {
    name = "solution";
    summary = "Show how the course's solution differs from your file";
    examples =
        "  pmpp solution vector-add\n"
        "  pmpp solution ch10-reduction --whole --yes";
    options = {{"exercise", &name_, "ID", "The exercise (default: the one you last worked on)"},
               {"--whole", &whole_, "", "Show the solution alone"},
               {"--yes", &confirmed_, "", "Do not ask first, though you have not passed"},
               course_option()};
  }

  int run() override {
    Study study = open_study({name_});
    // Straight after a pass, the next exercise's solution is not the one that is wanted.
    const Target target = study.target(name_.empty() ? study.last_worked_on() : name_);
    const Exercise& exercise = *target.exercise;
    const fs::path solution = require_solution(study.course(), exercise);
    if (const study::Record& record = study.record(exercise);
        !record.passed && !record.solution_seen && !confirmed_ && !ask(exercise)) {
      return 1;
    }
    study.change_record(exercise, [](study::Record& record) { record.solution_seen = true; });

    Page page(stdout);
    if (whole_ || !fs::exists(target.file)) {
      const std::string text = read_file(solution);
      for (const std::string_view line : split(text, '\n')) page.line(line);
    } else {
      print_difference(page, target.file, solution);
    }
    return 0;
  }

 private:
  static bool ask(const Exercise& exercise) {
    const std::string fact = fmt::format("You have not passed {} yet.", exercise.id);
    if (isatty(STDIN_FILENO) == 0)
      throw UsageError(fact, "Add --yes to see its solution anyway, or try `pmpp hint`.");
    Page(stderr).put(fact + " Show its solution anyway? [y/N] ");
    std::string answer;
    std::getline(std::cin, answer);
    answer = lower_case(trim(answer));
    return answer == "y" || answer == "yes";
  }

  static void print_difference(Page& page, const fs::path& own, const fs::path& solution) {
    // With all of its context, the diff is the whole solution too.
    const Finished diff =
        pmpp::run_command({{"diff", "--text", "--ignore-space-change", "--unified=100000",
                            "--label=yours", "--label=solution", fs::absolute(own), solution}},
                          60);
    if (diff.status.code > 1) throw Error("diff failed: " + diff.output);
    if (diff.status.succeeded()) {
      page.line("Your file is the same as the solution.");
      return;
    }
    page.line("--- " + display_path(own), Tone::bad).line("+++ the course's solution", Tone::good);
    const std::vector<std::string_view> lines = split(diff.output, '\n');
    for (std::size_t i = 3; i < lines.size(); ++i) {
      std::string_view line = lines[i];
      if (line.starts_with('\\')) continue;  // "No newline at end of file"
      if (line.ends_with('\r')) line.remove_suffix(1);
      page.line(line, line.starts_with('+')   ? Tone::good
                      : line.starts_with('-') ? Tone::bad
                                              : Tone::plain);
    }
  }

  std::string name_;
  bool whole_ = false;
  bool confirmed_ = false;
};

}  // namespace

std::unique_ptr<Command> solution_command() {
  return std::make_unique<Solution>();
}

}  // namespace pmpp::cli
