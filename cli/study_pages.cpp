#include "cli/study_pages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/report/busy_line.hpp"
#include "grader/report/markdown_page.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

using study::State;
using study::Study;

bool has_passed(State state) {
  return state == State::passed || state == State::edited;
}

std::pair<const char*, Tone> label_of(const Exercise& exercise, State state) {
  constexpr std::pair<const char*, Tone> labels[] = {
      {"", Tone::plain},           {"started", Tone::warning}, {"failing", Tone::bad},
      {"ungraded", Tone::warning}, {"passed", Tone::good},     {"edited", Tone::warning}};
  if (!has_passed(state) && study::lacks_gpu_for(exercise)) return {"needs GPU", Tone::faint};
  return labels[static_cast<int>(state)];
}

}  // namespace

Result check_visibly(Study& study, const study::Target& target, const CheckOptions& options,
                     std::size_t index, std::size_t count, bool may_move) {
  std::optional<BusyLine> busy(step_text("Checking " + target.exercise->id, index, count));
  return study.check(target, options, may_move && count == 1, [&] { busy.reset(); });
}

std::vector<const Exercise*> exercises_of(const Course& course, int chapter) {
  std::vector<const Exercise*> exercises = course.all();
  std::erase_if(exercises, [&](const Exercise* exercise) { return exercise->chapter != chapter; });
  return exercises;
}

std::vector<const Exercise*> chosen_or_all(const Course& course,
                                           const std::vector<std::string>& names) {
  return names.empty() ? course.all() : course.select(names);
}

void put_tally(Page& page, Study& study, const std::vector<const Exercise*>& exercises) {
  constexpr std::size_t width = 20;
  const std::size_t passed = std::ranges::count_if(
      exercises, [&](const Exercise* exercise) { return has_passed(study.state(*exercise)); });
  const std::size_t filled =
      passed == 0 ? 0 : std::max<std::size_t>(1, width * passed / exercises.size());
  page.put("[").put(std::string(filled, '#'), Tone::good);
  page.put(std::string(width - filled, '.'), Tone::faint);
  page.put(fmt::format("] {} of {} passed", passed, exercises.size()));
}

std::string speedup_text(const study::Speedup& speedup) {
  return format_figure(speedup.factor) + (speedup.estimated ? "x (estimated)" : "x");
}

void print_introduction(Page& page, Study& study, const Exercise& exercise) {
  const State state = study.state(exercise);
  const auto [label, tone] = label_of(exercise, state);
  page.put(exercise.id + "  ", Tone::strong)
      .line(state == State::edited ? "edited since it passed" : label, tone)
      .line();
  const fs::path lesson = study.course().lesson_file(exercise);
  if (fs::exists(lesson)) {
    print_markdown(page, read_file(lesson), 2);
  } else {
    page.line(exercise.title);
  }
  const fs::path file = study.file_of(exercise);
  page.line().put("Edit ").line(display_path(file), Tone::code);
  if (!fs::exists(file)) page.line("It is missing; `pmpp init` adds it.", Tone::warning);
  if (study::lacks_gpu_for(exercise))
    page.line("Only a GPU can judge this one, so you may leave it for later.", Tone::warning);
}

void print_lesson(Page& page, const Study& study, const Exercise& exercise) {
  print_markdown(page, read_file(study.course().lesson_file(exercise)));
  page.line().put("Edit ").line(display_path(study.file_of(exercise)), Tone::code);
}

void print_chapter_page(Page& page, const Course& course, const Chapter& chapter) {
  if (fs::exists(course.chapter_file(chapter))) {
    print_markdown(page, read_file(course.chapter_file(chapter)));
  } else {
    page.line(fmt::format("{}  {}", chapter_name(chapter.number), chapter.title), Tone::strong);
    page.line("This chapter has no opening page.");
  }
}

void print_list(Page& page, Study& study, const std::vector<const Exercise*>& exercises) {
  const Exercise* current = study.workspace() ? study.current() : nullptr;
  std::size_t id_width = 0;
  for (const Exercise* exercise : exercises) id_width = std::max(id_width, exercise->id.size());
  for (const Chapter& chapter : study.course().chapters) {
    if (std::ranges::count(exercises, chapter.number, &Exercise::chapter) == 0) continue;
    page.line(fmt::format("{}  {}", chapter_name(chapter.number), chapter.title), Tone::strong);
    for (const Exercise* exercise : exercises) {
      if (exercise->chapter != chapter.number) continue;
      page.put(exercise == current ? "> " : "  ", Tone::strong);
      if (study.workspace()) {
        const auto [label, tone] = label_of(*exercise, study.state(*exercise));
        page.put(fmt::format("{:<10}", label), tone);
      }
      page.put(fmt::format("{:<{}}  {}", exercise->id, id_width, exercise->title));
      if (exercise->peer) page.put(" (capstone)", Tone::faint);
      const study::Speedup* best = study.record(*exercise).best();
      page.line(best != nullptr ? "  " + speedup_text(*best) : "", Tone::code);
    }
  }
}

void print_hints(Page& page, Study& study, const Exercise& exercise, bool all) {
  const std::size_t count = exercise.hints.size();
  std::size_t shown = all ? count : std::min<std::size_t>(study.record(exercise).hints + 1, count);
  study.change_record(exercise, [&](study::Record& record) {
    shown = std::clamp<std::size_t>(record.hints + 1, shown, count);
    record.hints = shown;
  });
  for (std::size_t i = 0; i < shown; ++i) {
    const bool is_old = !all && i + 1 < shown;
    page.line(fmt::format("Hint {} of {} for {}", i + 1, count, exercise.id),
              is_old ? Tone::faint : Tone::strong);
    page.paragraph(exercise.hints[i], 2, is_old ? Tone::faint : Tone::plain);
  }
  if (shown == count && !fs::exists(study.course().solution_file(exercise))) {
    page.line("There are no more hints.", Tone::faint);
  } else if (shown == count) {
    page.line(
        fmt::format("There are no more hints. `pmpp solution {}` shows the answer.", exercise.id),
        Tone::faint);
  } else if (!study.workspace()) {
    page.line("Outside a workspace pmpp cannot count your hints; --all shows the rest.",
              Tone::faint);
  }
}

void print_end(Page& page, Study& study) {
  std::vector<std::string> waiting;
  for (const Exercise& exercise : study.course().exercises) {
    if (!has_passed(study.state(exercise))) waiting.push_back(exercise.id);
  }
  if (waiting.empty()) {
    page.line("You have passed every exercise. Well done!", Tone::good);
  } else {
    page.line("You have done all that this machine can judge.", Tone::good);
    page.paragraph(fmt::format("These wait for a GPU or a library: {}.", join(waiting, ", ")));
  }
  const Chapter& last = study.course().chapters.back();
  if (exercises_of(study.course(), last.number).empty())
    page.line(fmt::format("`pmpp show {}` has the closing page.", chapter_name(last.number)));
}

}  // namespace pmpp::cli
