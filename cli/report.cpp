#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "grader/html/html_report.hpp"
#include "grader/report/result_page.hpp"

namespace pmpp::cli {
namespace {

class Report final : public Command {
 public:
  Report() {
    name = "report";
    summary = "Check exercises, and write one HTML page with their findings and charts";
    examples =
        "  pmpp report\n"
        "  pmpp report ch10 --solution --out reduction.html";
    options = {{"exercises", &names_, "ID",
                "Exercises, chapters or files (default: all that you have started)"},
               {"--out", &out_, "FILE", "Where to write it (default: pmpp-report.html)"},
               file_.solution_option(),
               device_option(),
               gpu_option(),
               seed_option(),
               model_option(),
               course_option()};
  }

  int run() override {
    Study study = open_study(names_);
    const std::vector<Target> targets = choose(study);
    const fs::path out = !out_.empty() || !study.workspace()
                             ? fs::path(out_.empty() ? default_name : out_)
                             : study.workspace()->root / default_name;
    require_replaceable(out);

    const TemporaryFolder pictures;
    CheckOptions settings{.device = device(), .seed = seed(), .model = model()};
    settings.picture_folder = pictures.path();
    settings.each_size = true;
    std::vector<html::Entry> entries;
    for (const Target& target : targets) {
      html::Entry entry{target.exercise, study::read_answer(target.file).value_or("")};
      entry.result = check_visibly(study, target, settings, entries.size(), targets.size(), false);
      Page page(stdout);
      print_headline(page, entry.result);
      entries.push_back(std::move(entry));
    }
    write_file(out, html::report_page(study, entries, file_.solution));
    Page(stdout).put("Wrote ").line(display_path(out), Tone::code);
    return 0;
  }

 private:
  static constexpr const char* default_name = "pmpp-report.html";

  std::vector<Target> choose(Study& study) {
    if (names_.empty()) {
      for (const Exercise& exercise : study.course().exercises) {
        if (study.state(exercise) != study::State::not_started) names_.push_back(exercise.id);
      }
    }
    if (names_.empty()) {
      const Exercise& first = study.course().exercises.front();
      throw UsageError(
          "No exercise has been started here, so there is nothing to report.",
          fs::exists(study.course().solution_file(first))
              ? fmt::format("To see what a report looks like: pmpp report {} --solution",
                            chapter_name(first.chapter))
              : "");
    }
    std::vector<Target> targets = study.targets(names_);
    for (Target& target : targets) target = file_.apply(study.course(), target);
    return targets;
  }

  // A slip of the tab key must not put a page in the place of an answer.
  static void require_replaceable(const fs::path& out) {
    const fs::path extension = out.extension();
    if (fs::exists(out) &&
        (!fs::is_regular_file(out) || (extension != ".html" && extension != ".htm"))) {
      throw UsageError(display_path(out) + " exists and is no HTML file, so pmpp leaves it alone.",
                       "Give --out a name that ends in .html.");
    }
  }

  std::vector<std::string> names_;
  std::string out_;
  FileChoice file_;
};

}  // namespace

std::unique_ptr<Command> report_command() {
  return std::make_unique<Report>();
}

}  // namespace pmpp::cli
