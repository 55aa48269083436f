#include "grader/gradebook/grading.hpp"

#include <fmt/core.h>

#include <set>

#include "grader/gradebook/roster.hpp"
#include "grader/support/text.hpp"

namespace pmpp::gradebook {
namespace {

using batch::Assignment;
using batch::ResultsFolder;

Assignment assignment_for(const Course& course, const fs::path& given,
                          const ResultsFolder& folder) {
  if (!given.empty()) return batch::read_assignment(given, course);
  if (!fs::exists(folder.assignment_file())) return {};
  return batch::read_assignment(folder.assignment_file(), course);
}

batch::Overrides overrides_of(const Course& course, const ResultsFolder& folder) {
  return batch::read_overrides(folder.overrides_file(), course, folder.students);
}

void require_students(const ResultsFolder& folder) {
  if (!folder.students.empty()) return;
  throw UsageError(display_path(folder.root) + " holds no results yet.",
                   "Name the submissions, as in `pmpp grade submissions.zip --out results`.");
}

// Once chosen it is kept, so that a GPU which is gone one day is never quietly replaced.
DeviceKind settle_device(const Request& request, const Assignment& assignment,
                         const ResultsFolder& folder) {
  if (request.device != DeviceChoice::automatic) {
    const DeviceKind asked =
        request.device == DeviceChoice::gpu ? DeviceKind::gpu : DeviceKind::simulator;
    if (assignment.device.value_or(asked) != asked)
      throw UsageError("--device differs from the device that the assignment names.");
    return asked;
  }
  if (assignment.device || folder.device)
    return assignment.device ? *assignment.device : *folder.device;
  if (request.slurm) throw UsageError("With --slurm, say --device gpu or --device sim.");
  return has_gpu_driver() ? DeviceKind::gpu : DeviceKind::simulator;
}

void note_names(Outcome& outcome, const char* what, const std::vector<std::string>& names) {
  if (!names.empty())
    outcome.notes.push_back(fmt::format("{} ({}): {}.", what, names.size(), join(names, "; ")));
}

void note_lateness(const Plan& plan, Outcome& outcome) {
  if (!plan.assignment.late) return;
  std::vector<std::string> unknown;
  for (const auto& [name, due] : plan.assignment.late->extensions) {
    if (batch::find_student(plan.folder.students, name) == nullptr) unknown.push_back(name);
  }
  note_names(outcome, "With an extension, but no submission under that name", unknown);
  const auto tells_time = [](const Student& one) {
    return one.marked_late || !one.attempts.empty();
  };
  if (std::ranges::none_of(plan.folder.students, tells_time)) {
    outcome.notes.emplace_back(
        "The download shows nobody as late. Times under \"submitted\" in overrides.csv count too.");
  }
}

void note_oddities(const Plan& plan, bool has_assignment, Outcome& outcome) {
  std::set<std::string> outside;
  for (const auto& [whose, decided] : plan.overrides.by_student_and_exercise) {
    if (!whose.second.empty() && std::ranges::count(outcome.exercises, whose.second) == 0)
      outside.insert(whose.second);
  }
  note_names(outcome, "Overridden, but not among the exercises", {outside.begin(), outside.end()});
  std::vector<std::string> rare;
  for (const batch::Part& part : plan.assignment.parts) {
    const std::size_t found = std::ranges::count_if(plan.items, [&](const batch::Item& item) {
      return item.part == &part && item.match.status == Match::Status::found;
    });
    if (!has_assignment && 2 * found < outcome.students) rare.push_back(part.exercise().id);
  }
  note_names(
      outcome,
      "Counted for everybody, though most have not done it; an assignment file can leave it out",
      rare);
}

void tally(const Marks& marks, bool dry_run, Outcome& outcome) {
  for (const StudentMarks& own : marks) {
    for (const Mark& mark : own.marks) {
      const bool found = mark.item->match.status == Match::Status::found;
      ++outcome.statuses[dry_run && found ? "found" : mark.status];
      if (dry_run ? !found : !mark.score)
        outcome.open.push_back(
            {own.student->id, mark.item->part->exercise().id, mark.status, mark.detail});
    }
  }
}

std::vector<Outcome::Change> take_scores(const Marks& marks, batch::Scores& reported) {
  std::vector<Outcome::Change> changes;
  for (const StudentMarks& own : marks) {
    for (const Mark& mark : own.marks) {
      const std::string& exercise = mark.item->part->exercise().id;
      const auto [before, is_new] = reported[own.student->id].try_emplace(exercise, mark.score);
      if (before->second != mark.score)
        changes.push_back({own.student->id, exercise, before->second, mark.score});
      before->second = mark.score;
    }
  }
  std::ranges::stable_sort(changes, {}, [](const Outcome::Change& change) {
    return change.after.value_or(0) - change.before.value_or(0);
  });
  return changes;
}

void fill_roster(const Roster& roster, const Plan& plan, const Marks& marks, Outcome& outcome) {
  const Roster::Filled filled = roster.fill(plan, marks);
  write_file(plan.folder.root / "upload.csv", filled.csv);
  note_names(outcome, "On the roster, with no submission", filled.absent);
  note_names(outcome, "Not on the roster", filled.unlisted);
  if (filled.scaled_to) {
    outcome.notes.push_back(
        fmt::format("upload.csv is scaled from {} points to the gradebook's {}.",
                    points_text(plan.assignment.points()), points_text(filled.scaled_to)));
  }
}

// A dry run works on a copy, so that it can do all that a real one does before the checks.
ResultsFolder rehearsal_of(const Request& request, const fs::path& scratch) {
  if (request.out.empty()) return ResultsFolder(scratch);
  const ResultsFolder real(request.out);
  for (const char* name :
       {"class.json", "assignment.json", "overrides.csv", "submissions", "records"}) {
    if (fs::exists(real.root / name))
      fs::copy(real.root / name, scratch / name, fs::copy_options::recursive);
  }
  return ResultsFolder(scratch);
}

}  // namespace

Outcome grade(const Course& course, const Request& request) {
  const TemporaryFolder scratch;
  ResultsFolder folder =
      request.dry_run ? rehearsal_of(request, scratch.path()) : ResultsFolder(request.out);
  const Assignment assignment = assignment_for(course, request.assignment, folder);
  std::optional<Roster> roster;
  if (!request.roster.empty()) roster.emplace(request.roster, request.column, assignment.title);
  const DeviceKind device = settle_device(request, assignment, folder);
  if (request.download.empty()) require_students(folder);

  Outcome outcome{.device = device};
  const Descriptor lock = folder.claim();
  folder.device = device;
  if (request.download.empty()) {
    folder.require_whole_download();
  } else {
    const Intake intake = folder.take_download(request.download, request.out);
    outcome.layout = intake.layout;
    note_names(outcome, "Files that belong to no student", intake.strays);
    if (const std::size_t kept = folder.students.size() - intake.students.size(); kept > 0)
      outcome.notes.push_back(counted(kept, "student") +
                              " from an earlier download stay as they were.");
  }
  if (!request.assignment.empty())
    write_file(folder.assignment_file(), read_file(request.assignment));
  folder.save();

  Plan plan(course, folder, assignment, overrides_of(course, folder));
  plan.forget_ungraded();
  outcome.students = folder.students.size();
  outcome.to_check = plan.pending().size();
  for (const batch::Part& part : plan.assignment.parts)
    outcome.exercises.push_back(part.exercise().id);
  note_lateness(plan, outcome);
  note_oddities(plan, !assignment.parts.empty(), outcome);
  if (!request.dry_run && request.slurm)
    batch::judge_on_slurm(plan, *request.slurm, request.judging);
  if (!request.dry_run && !request.slurm) batch::judge_items(plan, plan.pending(), request.judging);
  if (!request.dry_run && !plan.pending().empty())
    outcome.notes.push_back("Some tasks never finished. See the logs in " +
                            display_path(folder.root / "slurm") + '.');

  const Marks marks = batch::mark_class(plan);
  tally(marks, request.dry_run, outcome);
  fs::remove(folder.root / "upload.csv");  // one from an earlier run would hold old grades
  if (!request.dry_run) write_outputs(plan, marks);
  if (roster) fill_roster(*roster, plan, marks, outcome);
  if (!request.dry_run) outcome.changes = take_scores(marks, folder.reported);
  folder.save();
  return outcome;
}

void grade_task(const Course& course, const Request& request, std::size_t task) {
  ResultsFolder folder(request.out);
  batch::Overrides overrides = overrides_of(course, folder);
  batch::narrow_to_task(folder, task);
  const TemporaryFolder copies;
  folder.use_copy_of_submissions(copies.path());
  Plan plan(course, folder, assignment_for(course, {}, folder), std::move(overrides));
  batch::judge_items(plan, plan.pending(), request.judging);
}

void replay(const Course& course, const Request& request, const std::string& student,
            const std::function<void(const Result&, std::optional<Verdict>)>& on_result) {
  const ResultsFolder folder(request.out);
  require_students(folder);
  const Plan plan(course, folder, assignment_for(course, {}, folder), overrides_of(course, folder));
  batch::replay(plan, batch::require_student(folder.students, student, "--replay"), request.judging,
                [&](const batch::Item& item, const Result& result) {
                  const auto stored =
                      batch::read_record(folder.record_file(*item.student, result.exercise));
                  on_result(result, stored ? std::optional(stored->verdict) : std::nullopt);
                });
}

}  // namespace pmpp::gradebook
