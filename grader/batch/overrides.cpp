#include "grader/batch/overrides.hpp"

#include <fmt/core.h>

#include "grader/intake/moment.hpp"
#include "grader/intake/table.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

// After any other error there is no finished call whose outputs could be judged.
Waiver read_waiver(const std::string& cell, const std::string& place) {
  const std::string waiver = lower_case(cell);

  const std::string_view kind = split(waiver, ' ').front();
  if (kind == "race" || kind == "uninitialized" || kind == "barrier" || kind == "lesson")
    return Waiver(waiver);
  throw UsageError(fmt::format("{}: \"{}\" cannot be waived.", place, cell),
                   "Only race, uninitialized, barrier and lesson can, with or without a cause.");
}

template <class Value>
void set_once(Value& field, const Value& value, const std::string& place) {
  if (value == Value{}) return;
  if (field != Value{} && field != value) throw UsageError(place + " contradicts an earlier row.");
  field = value;
}

void read_row(const std::function<std::string(std::string_view)>& cell, const std::string& place,
              const Course& course, const std::vector<Student>& students, Overrides& overrides) {
  const auto complaint = [&](const char* trouble) { return UsageError(place + trouble); };
  if (cell("reason").empty()) throw complaint(" needs a reason.");
  const std::string exercise = lower_case(cell("exercise"));
  if (!exercise.empty() && std::ranges::count(course.exercises, exercise, &Exercise::id) == 0)
    throw complaint(" names an exercise that the course does not have.");
  const Override given{parse_decimal(cell("score")), cell("file"), cell("submitted"),
                       cell("reason")};
  if (!cell("score").empty() && given.score.value_or(-1) < 0)
    throw complaint(" has a score that is not a number, 0 or more.");
  const bool of_one_exercise = given.score || !given.file.empty();

  if (!cell("waive").empty()) {
    if ((!cell("student").empty() && cell("student") != "*") || of_one_exercise)
      throw complaint(" waives a finding for the class, so it takes no student, score or file.");
    overrides.waivers_by_exercise[exercise].push_back(read_waiver(cell("waive"), place));
    return;
  }
  if (of_one_exercise && exercise.empty()) throw complaint(" needs an exercise.");
  if (!of_one_exercise && given.submitted.empty())
    throw complaint(" needs a score, a file, a time or a finding to waive.");
  if (!given.submitted.empty()) parse_moment(given.submitted);
  const Student& student = require_student(students, cell("student"), place);
  Override& kept = overrides.by_student_and_exercise[{student.id, exercise}];
  set_once(kept.score, given.score, place);
  set_once(kept.file, given.file, place);
  set_once(kept.submitted, given.submitted, place);
  kept.reason += (kept.reason.empty() ? "" : "; ") + given.reason;
}

}  // namespace

Override Overrides::of(const Student& student, const Exercise& exercise) const {
  const auto find = [&](const std::string& id) {
    const auto found = by_student_and_exercise.find({student.id, id});
    return found == by_student_and_exercise.end() ? Override{} : found->second;
  };
  Override own = find(exercise.id);
  const Override for_all = find("");
  if (own.submitted.empty()) own.submitted = for_all.submitted;
  if (own.reason.empty()) own.reason = for_all.reason;
  return own;
}

std::vector<Waiver> Overrides::waivers(const Exercise& exercise) const {
  std::vector<Waiver> all;
  for (const auto& [id, some] : waivers_by_exercise) {
    if (id.empty() || id == exercise.id) all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

Overrides read_overrides(const fs::path& file, const Course& course,
                         const std::vector<Student>& students) {
  Overrides overrides;
  if (!fs::exists(file)) return overrides;
  const Table table = read_table(
      file, [](const Table& seen) { return seen.column({"student"}) && seen.column({"reason"}); },
      "the columns student and reason");
  for (const Row& row : table.rows) {
    const auto cell = [&](std::string_view name) {
      const std::optional<std::size_t> column = table.column({name});
      return column ? std::string(trim(row[*column])) : std::string();
    };
    const std::string place = fmt::format("In {}, the row \"{}\"", display_path(file),
                                          printable(join(row, {&table.separator, 1}), 80));
    read_row(cell, place, course, students, overrides);
  }
  return overrides;
}

const Student* find_student(const std::vector<Student>& students, std::string_view name) {
  name = trim(name);
  if (parse_decimal(name) && name.ends_with(".0")) name.remove_suffix(2);  // a spreadsheet's id
  const auto exact = std::ranges::find(students, name, &Student::id);
  if (exact != students.end()) return &*exact;
  const auto is_name = [&](const std::string& known) {
    return known.size() == name.size() && lower_case(known) == lower_case(name);
  };
  const Student* found = nullptr;
  for (const Student& student : students) {
    if (!is_name(student.id) && std::ranges::none_of(student.aliases, is_name)) continue;
    if (found != nullptr)
      throw UsageError(fmt::format("\"{}\" could be {} or {}.", name, found->id, student.id));
    found = &student;
  }
  return found;
}

const Student& require_student(const std::vector<Student>& students, std::string_view name,
                               const std::string& place) {
  if (const Student* student = find_student(students, name)) return *student;
  std::vector<std::string> ids;
  ids.reserve(students.size());
  for (const Student& student : students) ids.push_back(student.id);
  const std::string meant = nearest(name, ids);
  throw UsageError(fmt::format("{} names \"{}\", who has no submission.", place, name),
                   meant.empty() ? "Use a name from the first column of grades.csv."
                                 : fmt::format("Did you mean \"{}\"?", meant));
}

}  // namespace pmpp::batch
