#pragma once

#include "grader/judge/check.hpp"
#include "grader/study/progress.hpp"

namespace pmpp::study {

enum class State { not_started, started, failing, ungraded, passed, edited };

/// As in JSON: "not-started".
const char* name_of(State state);

/// An exercise, and the file to judge for it.
struct Target {
  const Exercise* exercise;
  fs::path file;
};

/// A course as one student goes through it. Outside any workspace, nothing is remembered.
class Study {
 public:
  /// Finds the workspace from a path among `names`, or else from the current folder. A
  /// `course_folder` that is not empty overrules the workspace's own.
  Study(const fs::path& course_folder, const std::vector<std::string>& names, Warn warn);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  const Course& course() const { return course_; }
  const std::optional<Workspace>& workspace() const { return workspace_; }
  /// Throws a UsageError that says how to get one.
  const Workspace& require_workspace() const;

  /// The file whose checks count as progress.
  fs::path file_of(const Exercise& exercise) const;
  fs::path lesson_of(const Exercise& exercise) const;

  /// What ids, parts of ids, chapters and paths stand for. No name means the current exercise.
  std::vector<Target> targets(const std::vector<std::string>& names);
  /// The same for one name, which may be empty. Throws a UsageError if it stands for several.
  Target target(const std::string& name);

  const Record& record(const Exercise& exercise);
  State state(const Exercise& exercise);
  /// An id; empty at the start.
  std::string last_worked_on();
  /// The one last worked on, unless that is behind the student; then the next. Null at the end.
  const Exercise* current();
  /// The first after this one that is still to do here, going round to the start. May be null.
  const Exercise* next_after(const Exercise* exercise);

  /// Judges the file, and records the outcome if it is the student's own. `when_judged` is
  /// called in between, before any warning can be printed.
  Result check(const Target& target, CheckOptions options, bool make_current,
               const std::function<void()>& when_judged);
  /// These warn, instead of throwing, if the progress cannot be saved.
  void make_current(const Exercise& exercise);
  void change_record(const Exercise& exercise, const std::function<void(Record&)>& change);
  /// The progress and the files are read once. This has them read again.
  void refresh();

 private:
  const Progress& progress();
  State read_state(const Exercise& exercise);
  void save(const std::function<void(Progress&)>& change);

  Warn warn_;
  std::optional<Workspace> workspace_;
  Course course_;
  std::optional<Progress> progress_;
  std::map<const Exercise*, State> states_;
};

/// Nothing if it is missing, unreadable or too large to be checked.
std::optional<std::string> read_answer(const fs::path& file);

/// Whether only a GPU can judge the exercise, and this machine has none.
bool lacks_gpu_for(const Exercise& exercise);

}  // namespace pmpp::study
