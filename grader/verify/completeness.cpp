#include "grader/verify/completeness.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "grader/course/stubs.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t hints_wanted = 3;
constexpr std::ptrdiff_t wrong_answers_wanted = 3;

// A lesson may wrap its lines anywhere, and put a promise in backquotes.
std::string unformatted(std::string text) {
  std::erase_if(text, [](char letter) { return contains(" \r\n`", {&letter, 1}); });
  return text;
}

std::vector<SampleAnswer> answers_if_readable(const Course& course, const Exercise& exercise) {
  try {
    return read_answers(course, exercise);
  } catch (const Error&) {
    return {};  // reported with the exercise
  }
}

}  // namespace

std::vector<std::string> find_gaps(const Course& course, const Exercise& exercise,
                                   const std::vector<SampleAnswer>& answers) {
  std::vector<std::string> gaps;
  if (exercise.hints.size() != hints_wanted) gaps.emplace_back("It needs three hints.");
  if (std::ranges::count(answers, false, &SampleAnswer::right) < wrong_answers_wanted) {
    gaps.emplace_back("It needs at least three wrong answers.");
  }
  for (const SampleAnswer& answer : answers) {
    if (!answer.right && answer.kind.empty())
      gaps.push_back(fmt::format("\"{}\" has no `expect:`.", answer.title));
  }
  if ((!exercise.lesson_checks.empty() || !exercise.overlap.empty()) &&
      std::ranges::count(answers, "lesson", &SampleAnswer::kind) == 0) {
    gaps.emplace_back(
        "Its lesson check needs an answer that fails it, such as the previous rung's solution.");
  }

  const fs::path stub = course.stub_file(exercise);
  const std::string stub_text = read_file(stub);
  if (!contains(stub_text, "TODO")) gaps.emplace_back("Its stub has no TODO.");
  if (!is_untouched_stub(course, exercise, stub, stub_text)) {
    gaps.emplace_back(
        "Its stub is not the recorded one. After changing a stub, run `pmpp course record "
        "--stubs`.");
  }

  const std::string lesson = unformatted(read_file(course.lesson_file(exercise)));
  std::vector<std::string> promises{declaration_text(exercise.task)};
  for (const SizeRange& range : exercise.task.description.sizes)
    promises.push_back(promise_text(range));
  for (const std::string& promise : promises) {
    if (!contains(lesson, unformatted(promise)))
      gaps.push_back("Its lesson must state: " + promise);
  }
  return gaps;
}

std::vector<std::string> find_course_gaps(const Course& course) {
  std::set<fs::path> used;
  std::map<std::string, bool> has_second_answer;
  for (const Chapter& chapter : course.chapters) used.insert(course.chapter_file(chapter));
  for (const Exercise& exercise : course.exercises) {
    used.insert({course.stub_file(exercise), course.lesson_file(exercise),
                 course.solution_file(exercise), course.peer_file(exercise),
                 answers_file(course, exercise)});
    bool& has_second = has_second_answer[exercise.task.problem->name];
    for (const SampleAnswer& answer : answers_if_readable(course, exercise)) {
      if (answer.file) used.insert(*answer.file);
      has_second = has_second || (answer.right && answer.file);
    }
  }

  std::vector<std::string> gaps;
  for (const auto& [problem, has_second] : has_second_answer) {
    if (!has_second)
      gaps.push_back(
          fmt::format("The problem {} needs a second right answer in a file of its own.", problem));
  }
  for (const Chapter& chapter : course.chapters) {
    if (!fs::exists(course.chapter_file(chapter)))
      gaps.push_back(display_path(course.chapter_file(chapter)) + " is missing.");
  }
  std::error_code absent;
  for (const char* folder : {"exercises", "solutions", "peers", "tests/course", "data"}) {
    for (const fs::directory_entry& group : fs::directory_iterator(course.root / folder, absent)) {
      if (!group.is_directory() || has_second_answer.contains(group.path().filename())) continue;
      for (const fs::directory_entry& file : fs::directory_iterator(group)) {
        if (!used.contains(file.path()))
          gaps.push_back("Nothing uses " + display_path(file.path()) + '.');
      }
    }
  }
  return gaps;
}

}  // namespace pmpp
