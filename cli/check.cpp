#include <fmt/core.h>
#include <unistd.h>

#include "cli/background_check.hpp"
#include "cli/command.hpp"
#include "cli/study_pages.hpp"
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
        "  pmpp check\n"
        "  pmpp check vector-add\n"
        "  pmpp check ch10-reduction --solution\n"
        "  pmpp check ch02 ch03 --device sim";
    options = {
        {"exercises", &names_, "ID",
         "Exercises, chapters or files (default: the current exercise)"},
        {"--all", &all_, "", "Check every exercise"},
        file_.solution_option(),
        file_.file_option(),
        device_option(),
        gpu_option(),
        seed_option(),
        model_option(),
        {"--time-limit", &time_limit_, "SECONDS", "For one call of solve (default: 10)"},
        {"--no-timing", &untimed_, "", "Give the verdict without speedup and Amdahl analysis"},
        {"--each-size", &each_size_, "", "Time the smaller sizes too, for --json"},
        {"--fresh", &fresh_, "", "Run it on new data even if nothing has changed"},
        course_option(),
        json_option()};
  }

  int run() override {
    Study study = open_study(names_);
    const std::vector<Target> targets = choose(study);
    CheckOptions settings{.device = device(), .seed = seed(), .timed = !untimed_, .model = model()};
    settings.picture_folder = "pmpp-pictures";
    settings.show_planted_bug = targets.size() == 1;
    settings.time_limit_seconds = time_limit_.value_or(settings.time_limit_seconds);
    if (!(settings.time_limit_seconds > 0)) throw UsageError("--time-limit must be above 0.");
    settings.each_size = each_size_;
    settings.reuse = fresh_ || seed_ ? Reuse::keep : Reuse::find_and_keep;
    std::shared_ptr<void> remains;
    settings.remains = &remains;
    serve_watch(settings);

    std::vector<Result> results;
    for (const Target& target : targets) {
      results.push_back(check_visibly(study, target, settings, results.size(), targets.size()));
      if (!json) print(results.back(), targets.size() > 1);
    }
    if (json) {
      fmt::print("{}", results_json(results));
      std::fflush(stdout);
    } else if (results.size() > 1) {
      Page page(stdout);
      print_tally(page, results);
    } else if (study.workspace() &&
               targets.front().file == study.file_of(*targets.front().exercise)) {
      suggest(study, results.front().verdict);
    }
    return exit_status(results);
  }

 private:
  std::vector<Target> choose(Study& study) {
    if (all_ && (!names_.empty() || !file_.file.empty()))
      throw UsageError("--all goes with neither an exercise's name nor --file.");
    if (names_.empty() && !file_.file.empty()) names_ = {fs::path(file_.file).stem()};
    if (all_) {
      for (const Exercise& exercise : study.course().exercises) names_.push_back(exercise.id);
    }
    std::vector<Target> targets = study.targets(names_);
    if (targets.size() > 1 && !file_.file.empty())
      throw UsageError("--file goes with one exercise.");
    for (Target& target : targets) target = file_.apply(study.course(), target);
    return targets;
  }

  // For a person at a terminal; scripts and `pmpp watch` get the report alone.
  static void suggest(Study& study, Verdict verdict) {
    if (isatty(STDERR_FILENO) == 0 || verdict == Verdict::not_started) return;
    Page page(stderr);
    if (verdict == Verdict::fail) page.line("Stuck? `pmpp hint` gives one.", Tone::faint);
    if (verdict != Verdict::pass && verdict != Verdict::ungraded) return;
    try {
      if (const Exercise* next = study.current())
        page.line().put("Next: ").put(next->id, Tone::strong).line("  " + next->title);
    } catch (const Error&) {
      return;  // the progress cannot be read, and saving it has said why
    }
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
  bool each_size_ = false;
  bool fresh_ = false;
  std::optional<double> time_limit_;
  FileChoice file_;
};

}  // namespace

std::unique_ptr<Command> check_command() {
  return std::make_unique<Check>();
}

}  // namespace pmpp::cli
