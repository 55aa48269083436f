#include "grader/authoring/student_copy.hpp"

#include <fmt/core.h>

#include <set>

#include "grader/authoring/course_text.hpp"
#include "grader/course/course_file.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/course/stubs.hpp"
#include "grader/support/paths.hpp"

namespace pmpp::authoring {
namespace {

std::string solution_digest(const Course& course, const Exercise& exercise) {
  const fs::path file = course.solution_file(exercise);
  return fs::exists(file) ? token_digest(read_file(file)) : "";
}

// An instructor who tries an exercise in place leaves an answer where the stub was.
std::string checked_stub(const Course& course, const Exercise& exercise) {
  const fs::path file = course.stub_file(exercise);
  std::string text = read_file(file);
  if (token_digest(text) == solution_digest(course, exercise))
    throw UsageError(display_path(file) + " is the solution, not a stub.", "Restore the stub.");
  if (is_recorded(course, exercise) && !is_untouched_stub(course, exercise, file, text)) {
    throw UsageError(display_path(file) + " is not the recorded stub, and may hold an answer.",
                     "Restore it, or run `pmpp course record --stubs` if it is the new stub.");
  }
  return text;
}

void add_from_course(Bundle& bundle, const Course& course, const fs::path& file) {
  bundle[file.lexically_relative(course.root)] = {read_file(file)};
}

void add_problem(Bundle& bundle, const Course& course, const Exercise& exercise) {
  for (const fs::path& source : problem_sources(course, exercise)) {
    if (*source.lexically_relative(course.root).begin() != "problems") {
      throw UsageError(fmt::format("The problem {} includes {}, which is outside problems/.",
                                   exercise.task.problem->name, display_path(source)),
                       "Students get all that a problem includes, so move it there if they may.");
    }
    add_from_course(bundle, course, source);
  }
  const fs::path golden = course.root / "data" / exercise.task.problem->name;
  if (!fs::is_directory(golden))
    throw UsageError(display_path(golden) + " is missing.", "`pmpp course record` writes it.");
  for (const fs::path& file : fs::directory_iterator(golden)) {
    if (file.extension() == ".npy") add_from_course(bundle, course, file);
  }
}

}  // namespace

Bundle student_copy(const Course& course, const std::vector<const Exercise*>& exercises) {
  Bundle bundle;
  const auto add_if_there = [&](const fs::path& file) {
    if (fs::is_regular_file(file)) add_from_course(bundle, course, file);
  };
  const Course copy;
  std::vector<std::string> ids;
  std::vector<int> chapters;
  for (const Exercise* exercise : exercises) {
    const std::string stub = checked_stub(course, *exercise);
    bundle[copy.stub_file(*exercise)] = {stub};
    bundle[stub_record_file(copy)].contents += record_line(*exercise, stub) + '\n';
    add_if_there(course.lesson_file(*exercise));
    if (has_own_problem(course, *exercise)) add_problem(bundle, course, *exercise);
    ids.push_back(exercise->id);
  }
  for (const Chapter& chapter : course.chapters) {
    const auto is_in_it = [&](const Exercise* one) { return one->chapter == chapter.number; };
    if (exercises.size() < course.exercises.size() && std::ranges::none_of(exercises, is_in_it))
      continue;
    chapters.push_back(chapter.number);
    add_if_there(course.chapter_file(chapter));
  }
  add_if_there(course.root / "LICENSE");
  bundle["README.md"] = {read_file(share_folder() / "grader/authoring/templates/README.md")};
  bundle[course_file_name] = {
      narrowed_text(read_file(course.root / course_file_name), ids, chapters)};
  return bundle;
}

std::vector<std::string> publicly_solved(const Course& course,
                                         const std::vector<const Exercise*>& exercises) {
  const Course shipped = read_course(shipped_course_folder());
  std::set<std::string> known;
  for (const Exercise& exercise : shipped.exercises)
    known.insert(solution_digest(shipped, exercise));
  known.erase("");
  std::vector<std::string> ids;
  for (const Exercise* exercise : exercises) {
    if (known.contains(solution_digest(course, *exercise))) ids.push_back(exercise->id);
  }
  return ids;
}

}  // namespace pmpp::authoring
