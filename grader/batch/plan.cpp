#include "grader/batch/plan.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "grader/course/course_file.hpp"
#include "grader/course/fields.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/support/hash.hpp"

namespace pmpp::batch {
namespace {

using Status = Match::Status;

// An entry of course.json without what only students read, its problem's golden files, and the
// problem's source if that is the course's own.
std::map<std::string, std::string> hash_exercises(const Course& course,
                                                  const std::vector<Part>& parts) {
  std::map<std::string, std::string> entries;
  const nlohmann::json json = read_json(course.root / course_file_name);
  for (const nlohmann::json& chapter : json.at("chapters")) {
    for (nlohmann::json entry : chapter.value("exercises", nlohmann::json::array())) {
      for (const char* key : {"title", "hints", "points"}) entry.erase(key);
      entries[entry.at("id")] = entry.dump();
    }
  }
  std::map<std::string, std::string> hashes;
  for (const Part& part : parts) {
    const Exercise exercise = with_problem(course, part.exercise());
    std::string hash = digest({entries.at(exercise.id), declaration_text(exercise.task)});
    for (const Case& planned : plan_cases(exercise.task)) hash = digest({hash, planned.name});
    std::error_code absent;
    const fs::directory_iterator golden(course.golden_folder(*exercise.task.problem), absent);
    for (const fs::path& file : std::set<fs::path>(begin(golden), end(golden)))
      hash = digest({hash, read_file(file)});
    for (const fs::path& file : problem_sources(course, exercise))
      hash = digest({hash, read_file(file)});
    hashes[exercise.id] = hash;
  }
  return hashes;
}

std::vector<Part> parts_worked_on(const Course& course, const ResultsFolder& folder) {
  std::set<const Exercise*> worked_on;  // in the course's order, as they lie in one array
  for (const Student& student : folder.students) {
    const StudentFiles files(course, student, folder.files_of(student));
    for (const Exercise& exercise : course.exercises) {
      if (worked_on.contains(&exercise)) continue;
      const Status status = files.match({&exercise}).status;
      if (status == Status::found || status == Status::duplicate) worked_on.insert(&exercise);
    }
  }
  if (worked_on.empty()) {
    throw UsageError("Nobody has handed in an edited file that is named after an exercise.",
                     "Write an assignment file that lists the exercises and the names of their "
                     "files. docs/grading.md shows how.");
  }
  std::vector<Part> parts;
  parts.reserve(worked_on.size());
  for (const Exercise* exercise : worked_on) parts.push_back({{exercise}, exercise->points});
  return parts;
}

}  // namespace

bool Item::awaits_timing() const {
  return part->is_timed() && record && record->verdict == Verdict::pass && !record->speed_ratio;
}

Plan::Plan(const Course& course_to_use, const ResultsFolder& results, Assignment given,
           Overrides decided)
    : course(course_to_use),
      folder(results),
      assignment(std::move(given)),
      overrides(std::move(decided)) {
  if (assignment.parts.empty()) assignment.parts = parts_worked_on(course, folder);
  if (assignment.seed.empty()) assignment.seed = folder.seed;
  if (!assignment.device) assignment.device = folder.device.value_or(DeviceKind::simulator);
  exercise_hashes_ = hash_exercises(course, assignment.parts);
  items.reserve(folder.students.size() * assignment.parts.size());
  for (const Student& student : folder.students) add_items(student);
}

void Plan::add_items(const Student& student) {
  const StudentFiles files(course, student, folder.files_of(student));
  std::vector<Wanted> wanted;
  wanted.reserve(assignment.parts.size());
  for (const Part& part : assignment.parts) wanted.push_back(part.wanted);
  std::vector<std::string> unclaimed = files.unclaimed(wanted);
  for (const Part& part : assignment.parts)
    std::erase(unclaimed, overrides.of(student, part.exercise()).file);

  for (const Part& part : assignment.parts) {
    Item& item =
        items.emplace_back(Item{&student, &part, {}, overrides.of(student, part.exercise())});
    item.match = files.match(part.wanted, item.manual.file);
    const bool lacks_work =
        item.match.status == Status::missing || item.match.status == Status::untouched;
    const auto is_newer = [&](const std::string& file) {
      return files.attempt_of(file) > item.match.submitted;
    };
    const bool may_be_replaced = item.match.status == Status::found && item.manual.file.empty() &&
                                 std::ranges::any_of(unclaimed, is_newer);
    if ((lacks_work && !unclaimed.empty()) || may_be_replaced)
      item.match = {Status::unmatched, unclaimed};
    if (item.match.status != Status::found) continue;
    item.source_hash = files.fingerprint(item.match.files.front());
    item.fingerprint = digest({PMPP_VERSION, item.source_hash, exercise_hash(part),
                               fmt::format("{} {} {}", seed_of(part), name_of(*assignment.device),
                                           assignment.time_limit_seconds)});
    load_record(item);
  }
}

std::span<const Item> Plan::items_of(const Student& student) const {
  const std::size_t each = assignment.parts.size();
  return std::span(items).subspan((&student - folder.students.data()) * each, each);
}

std::vector<Item*> Plan::pending() {
  std::vector<Item*> waiting;
  for (Item& item : items) {
    if (item.is_pending()) waiting.push_back(&item);
  }
  return waiting;
}

fs::path Plan::file_of(const Item& item) const {
  return folder.files_of(*item.student) / item.match.files.front();
}

// 53 bits, which any reader of JSON keeps whole.
std::uint64_t Plan::seed_of(const Part& part) const {
  return hash_number(assignment.seed + '\n' + part.exercise().id, 0) >> 11;
}

const std::string& Plan::exercise_hash(const Part& part) const {
  return exercise_hashes_.at(part.exercise().id);
}

void Plan::load_record(Item& item) const {
  const Exercise& exercise = item.part->exercise();
  item.record = read_record(folder.record_file(*item.student, exercise.id));
  if (item.record && (item.record->fingerprint != item.fingerprint ||
                      depends_on_change(*item.record, overrides.waivers(exercise)))) {
    item.record.reset();
  }
}

void Plan::store_record(Item& item, Record record) const {
  record.fingerprint = item.fingerprint;
  write_record(folder.record_file(*item.student, item.part->exercise().id), record);
  item.record = std::move(record);
}

void Plan::forget_ungraded() {
  for (Item& item : items) {
    if (!item.record || item.record->verdict != Verdict::ungraded) continue;
    fs::remove(folder.record_file(*item.student, item.part->exercise().id));
    item.record.reset();
  }
}

}  // namespace pmpp::batch
