#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/result_page.hpp"

namespace pmpp::cli {
namespace {

class Check final : public Command {
 public:
  Check() {
    name = "check";
    summary = "Compile an exercise, run it on many cases, and report its verdict and speed";
    examples =
        "  pmpp check ch10-reduction\n"
        "  pmpp check ch10-reduction --solution\n"
        "  pmpp check ch02 ch03 --device sim";
    options = {
        {"exercises", &names_, "ID", "Exercises or whole chapters, such as ch10-reduction or ch10"},
        {"--all", &all_, "", "Check every exercise"},
        file_.solution_option(),
        file_.file_option(),
        device_option(),
        seed_option(),
        model_option(),
        {"--time-limit", &time_limit_, "SECONDS", "For one call of solve (default: 10)"},
        {"--no-timing", &untimed_, "", "Give the verdict without speedup and Amdahl analysis"},
        course_option(),
        json_option()};
  }

  int run() override {
    const Course opened = course();
    const std::vector<const Exercise*> exercises = choose(opened);
    CheckOptions settings{.device = device(), .seed = seed(), .timed = !untimed_, .model = model()};
    settings.picture_folder = "pmpp-pictures";
    settings.time_limit_seconds = time_limit_.value_or(settings.time_limit_seconds);
    if (!(settings.time_limit_seconds > 0)) throw UsageError("--time-limit must be above 0.");

    std::vector<Result> results;
    for (const Exercise* exercise : exercises) {
      results.push_back(check(opened, *exercise, file_.file_for(opened, *exercise), settings));
      if (!json) print(results.back(), exercises.size() > 1);
    }
    if (json) {
      fmt::print("{}", results_json(results));
    } else if (results.size() > 1) {
      Page page(stdout);
      print_tally(page, results);
    }
    return exit_status(results);
  }

 private:
  std::vector<const Exercise*> choose(const Course& opened) {
    if (all_ && (!names_.empty() || !file_.file.empty()))
      throw UsageError("--all goes with neither an exercise's name nor --file.");

    if (all_) return opened.all();
    if (names_.empty() && !file_.file.empty()) names_ = {fs::path(file_.file).stem()};
    if (names_.empty()) {
      throw UsageError("Which exercise?",
                       fmt::format("Try `pmpp check {}`. `pmpp list` shows them all.",
                                   opened.exercises.front().id));
    }
    std::vector<const Exercise*> exercises = opened.select(names_);
    if (exercises.size() > 1 && !file_.file.empty())
      throw UsageError("--file goes with one exercise.");
    return exercises;
  }

  static void print(const Result& result, bool one_of_many) {
    Page page(stdout);
    if (one_of_many && result.verdict == Verdict::not_started) return print_headline(page, result);
    print_result(page, result);
    if (one_of_many) page.line();
  }

  std::vector<std::string> names_;
  bool all_ = false;
  bool untimed_ = false;
  std::optional<double> time_limit_;
  FileChoice file_;
};

}  // namespace

std::unique_ptr<Command> check_command() {
  return std::make_unique<Check>();
}

}  // namespace pmpp::cli
