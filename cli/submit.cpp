#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/authoring/submission.hpp"
#include "grader/report/busy_line.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/result_page.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

class Submit final : public Command {
 public:
  Submit() {
    name = "submit";
    summary = "Pack your answers and their headers into a zip to hand in, and check that zip";
    examples =
        "  pmpp submit\n"
        "  pmpp submit ch02 ch03 --out lab1.zip";
    options = {
        {"exercises", &names_, "ID",
         "Exercises, chapters or files (default: all that you have started)"},
        {"--out", &out_, "FILE", "The zip to write (default: submission.zip)"},
        {"--add", &extra_, "FILE", "Also pack this header, if no #include \"...\" line names it"},
        device_option(),
        gpu_option(),
        course_option(),
        json_option()};
  }

  int run() override {
    authoring::require_zip_name(out_);
    Study study = open_study(names_);
    const std::vector<Target> targets = choose(study);
    const CheckOptions settings{.device = device(), .seed = seed(), .timed = false};
    const authoring::Package package(study.course(), targets, {extra_.begin(), extra_.end()}, out_);
    if (!json) print_contents(package);

    std::vector<Result> results;
    for (const Target& target : targets) {
      {
        const BusyLine busy(
            step_text("Checking " + target.exercise->id, results.size(), targets.size()));
        results.push_back(package.check(target, settings));
      }
      results.back().lesson_file = display_path(study.lesson_of(*target.exercise));
      if (!json) print(results.back());
    }
    const int status = exit_status(results);
    if (json) {
      fmt::print("{}", results_json(results));
    } else {
      Page(stdout).line().paragraph(
          fmt::format("{} Nothing has been sent: hand in {} as your instructor asks.",
                      status == 0 ? "Everything in it passes." : "Not everything in it passes.",
                      display_path(out_)));
    }
    return status;
  }

 private:
  std::vector<Target> choose(Study& study) {
    if (names_.empty()) {
      for (const Exercise& exercise : study.course().exercises) {
        if (study.state(exercise) != study::State::not_started) names_.push_back(exercise.id);
      }
    }
    if (!names_.empty()) return study.targets(names_);
    throw UsageError("No exercise has been started here, so there is nothing to submit.",
                     "Go into your workspace, or name your files.");
  }

  void print_contents(const authoring::Package& package) const {
    Page page(stdout);
    page.line(fmt::format("Wrote {}, with {}:", display_path(out_),
                          counted(package.names().size(), "file")));
    for (const fs::path& file : package.names()) page.line("  " + file.string(), Tone::code);
    page.line();
  }

  static void print(const Result& result) {
    Page page(stdout);
    if (result.verdict == Verdict::pass || result.verdict == Verdict::not_started)
      return print_headline(page, result);
    print_result(page, result);
    page.line();
  }

  std::vector<std::string> names_;
  std::vector<std::string> extra_;
  std::string out_ = "submission.zip";
};

}  // namespace

std::unique_ptr<Command> submit_command() {
  return std::make_unique<Submit>();
}

}  // namespace pmpp::cli
