#include "grader/gradebook/autograding.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/batch/judging.hpp"
#include "grader/course/fields.hpp"
#include "grader/gradebook/outputs.hpp"
#include "grader/intake/unpacking.hpp"

namespace pmpp::gradebook {
namespace {

// Every member of a group is an alias, so anyone's extension serves them all.
std::vector<std::string> submitters(const nlohmann::json& metadata) {
  std::vector<std::string> names;
  for (const nlohmann::json& user : metadata.value("users", nlohmann::json::array())) {
    for (const char* key : {"email", "sid", "name"}) {
      if (user.contains(key) && user[key].is_string()) names.push_back(user[key]);
    }
  }
  return names;
}

batch::Overrides submission_time(const fs::path& file, const nlohmann::json& metadata,
                                 const Student& student) {
  if (!metadata.contains("created_at"))
    throw Error(display_path(file) + " does not say when the work was submitted.");
  return {{{{student.id, ""}, {.submitted = metadata["created_at"]}}}};
}

// The container holds one submission and no solution, and is thrown away.
Confinement best_confinement() {
  for (const Confinement way : {Confinement::landlock, Confinement::bubblewrap}) {
    if (is_available(way)) return way;
  }
  return Confinement::none;
}

// No instructor is at hand to choose between files, but the student can simply submit again.
void settle(StudentMarks& own) {
  own.total = 0;
  for (Mark& mark : own.marks) {
    const std::string& id = mark.item->part->exercise().id;
    if (mark.status == "ungraded")
      throw Error(fmt::format("{} could not be judged. {}", id, mark.detail));
    if (mark.item->match.status != Match::Status::found) {
      mark.score = 0;
      mark.detail += fmt::format(
          "{}Submit again, with your answer in one file called {}.cu. "
          "`pmpp submit` packs it that way.",
          mark.detail.empty() ? "" : "\n", id);
    }
    *own.total += mark.score.value();
  }
  own.total = std::round(100 * *own.total) / 100;
}

}  // namespace

Confinement autograde(const fs::path& root) {
  const fs::path results = root / "results/results.json";
  fs::remove(results);
  const Course course = open_course(root / "source/course");
  const batch::Assignment assignment =
      batch::read_assignment(root / "source/assignment.json", course);
  const fs::path metadata_file = root / "submission_metadata.json";
  const nlohmann::json metadata = read_json(metadata_file);

  const TemporaryFolder scratch;
  batch::ResultsFolder folder(scratch.path());
  Student& student = folder.students.emplace_back(Student{"submission", submitters(metadata)});
  student.refusal = unpack_student(root / "submission", folder.files_of(student));
  Plan plan(
      course, folder, assignment,
      assignment.late ? submission_time(metadata_file, metadata, student) : batch::Overrides());
  const Confinement confinement = best_confinement();
  batch::judge_items(plan, plan.pending(),
                     {1, confinement, [](const char*, std::size_t, std::size_t) {}});

  fs::remove(results);  // unconfined code could have written one
  StudentMarks own = batch::mark_class(plan).front();
  settle(own);
  write_file(results, gradescope_json(own));
  return confinement;
}

}  // namespace pmpp::gradebook
