#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "grader/study/study_json.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

// "12x > 48x > 120x": the latest few that can be compared with the best.
std::string history_text(const study::Record& record) {
  constexpr std::size_t most = 5;
  std::vector<std::string> factors;
  for (const study::Speedup& speedup : record.speedups) {
    if (speedup.estimated == record.best()->estimated)
      factors.push_back(format_figure(speedup.factor) + 'x');
  }
  if (factors.size() > most) factors.erase(factors.begin(), factors.end() - most);
  return factors.size() > 1 ? join(factors, " > ") : "";
}

void print_chapter(Page& page, Study& study, const Chapter& chapter) {
  const std::vector<const Exercise*> exercises = exercises_of(study.course(), chapter.number);
  if (exercises.empty()) return;
  page.put(fmt::format("{}  {:<36} ", chapter_name(chapter.number), chapter.title), Tone::strong);
  put_tally(page, study, exercises);
  page.line();
  for (const Exercise* exercise : exercises) {
    const study::Record& record = study.record(*exercise);
    const bool edited = study.state(*exercise) == study::State::edited;
    if (record.best() == nullptr && !edited) continue;
    page.put(fmt::format("      {:<28}", exercise->id));
    if (record.best() != nullptr) {
      page.put(" best ").put(speedup_text(*record.best()), Tone::code);
      if (const std::string history = history_text(record); !history.empty())
        page.put("  " + history, Tone::faint);
    }
    page.line(edited ? "  edited since it passed" : "", Tone::warning);
  }
}

void print_exercise(Page& page, Study& study, const Exercise& exercise) {
  const study::Record& record = study.record(exercise);
  const study::State state = study.state(exercise);
  page.put(exercise.id, Tone::strong);
  page.line(fmt::format("  {}, {}, {}{}",
                        state == study::State::edited ? "edited since it passed" : name_of(state),
                        counted(record.checks, "check"), counted(record.hints, "hint"),
                        record.solution_seen ? ", solution seen" : ""));
  for (const study::Speedup& speedup : record.speedups) {
    page.put(fmt::format("  {:.10}  {:>10}  ", speedup.time, format_seconds(speedup.seconds)));
    page.put(speedup_text(speedup), &speedup == record.best() ? Tone::good : Tone::code);
    page.put(&speedup == record.best() ? " best" : "", Tone::good);
    page.line(fmt::format("  {}, {}", speedup.gpu, speedup.size), Tone::faint);
  }
}

class Progress final : public Command {
 public:
  Progress() {
    name = "progress";
    summary = "Show how far you are in each chapter, and how your speedups grew";
    examples =
        "  pmpp progress\n"
        "  pmpp progress ch10-reduction";
    options = {
        {"exercises", &names_, "ID", "Show the whole history of these exercises or chapters"},
        course_option(),
        json_option()};
  }

  int run() override {
    Study study = open_study(names_);
    study.require_workspace();
    const std::vector<const Exercise*> exercises = chosen_or_all(study.course(), names_);
    if (json) {
      fmt::print("{}", study_json(study, exercises));
      return 0;
    }
    Page page(stdout);
    if (names_.empty()) {
      for (const Chapter& chapter : study.course().chapters) print_chapter(page, study, chapter);
    } else {
      for (const Exercise* exercise : exercises) print_exercise(page, study, *exercise);
    }
    put_tally(page.line(), study, exercises);
    page.line().line("Speedups are over one CPU core.", Tone::faint);
    return 0;
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Command> progress_command() {
  return std::make_unique<Progress>();
}

}  // namespace pmpp::cli
