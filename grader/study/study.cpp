#include "grader/study/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grader/course/stubs.hpp"
#include "grader/study/storage.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"
#include "grader/toolchain/student_source.hpp"

namespace pmpp::study {
namespace {

bool is_path(const std::string& name) {
  std::error_code unreadable;
  return contains(name, "/") || (contains(name, ".") && fs::exists(name, unreadable));
}

std::optional<Workspace> choose_workspace(const fs::path& course_folder,
                                          const std::vector<std::string>& names) {
  const auto path = std::ranges::find_if(names, is_path);
  std::optional<Workspace> found = path == names.end() ? std::nullopt : find_workspace(*path);
  if (!found) found = find_workspace(fs::current_path());
  std::error_code absent;
  const bool of_another_course = found && found->in_place && !course_folder.empty() &&
                                 !fs::equivalent(found->root, course_folder, absent);
  return of_another_course ? std::nullopt : found;
}

void note_result(Record& record, const Result& result) {
  const std::string& source = result.tokens;
  ++record.checks;
  record.last = {time_now(), name_of(result.verdict), name_of(result.device), source};
  if (result.verdict != Verdict::pass) return;
  record.passed = record.last;
  if (result.performance.empty()) return;
  const Performance& timed = result.performance.front();
  if (!std::isfinite(timed.kernel_speedup())) return;  // JSON has no such number
  record.add({record.last->time, source, timed.gpu_name, timed.case_name, timed.estimated,
              timed.gpu.median, timed.kernel_speedup()});
}

}  // namespace

const char* name_of(State state) {
  constexpr const char* names[] = {"not-started", "started", "failing",
                                   "ungraded",    "passed",  "edited"};
  return names[static_cast<int>(state)];
}

std::optional<std::string> read_answer(const fs::path& file) {
  try {
    return read_file(file, StudentSource::size_limit);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool lacks_gpu_for(const Exercise& exercise) {
  return !gpu_only(exercise.libraries).empty() && !has_gpu_driver();
}

Study::Study(const fs::path& course_folder, const std::vector<std::string>& names, Warn warn)
    : warn_(std::move(warn)),
      workspace_(choose_workspace(course_folder, names)),
      course_(open_course(course_folder.empty() && workspace_ ? workspace_->course_folder()
                                                              : course_folder)) {}

const Workspace& Study::require_workspace() const {
  if (workspace_) return *workspace_;
  throw UsageError("This folder is in no workspace.",
                   "Go into yours, or make one with `pmpp init cuda-course`.");
}

fs::path Study::file_of(const Exercise& exercise) const {
  if (!workspace_) return course_.student_file(exercise);
  return workspace_->copy_of(course_, course_.stub_file(exercise));
}

fs::path Study::lesson_of(const Exercise& exercise) const {
  const fs::path original = course_.lesson_file(exercise);
  const fs::path copy = workspace_ ? workspace_->copy_of(course_, original) : original;
  return fs::exists(copy) ? copy : original;
}

std::vector<Target> Study::targets(const std::vector<std::string>& names) {
  if (names.empty()) {
    const Exercise* exercise = workspace_ ? current() : nullptr;
    if (exercise != nullptr) return {{exercise, file_of(*exercise)}};
    throw UsageError("Which exercise?",
                     fmt::format("Name one, such as {}. `pmpp list` shows them all.",
                                 course_.exercises.front().id));
  }
  std::vector<Target> chosen;
  for (const std::string& name : names) {
    const bool is_source = is_path(name) && lower_case(name).ends_with(".cu");
    for (const Exercise* exercise : course_.select({name})) {
      const fs::path loose = course_.student_file(*exercise);
      const Target next{exercise, is_source                               ? fs::absolute(name)
                                  : loose != course_.stub_file(*exercise) ? loose
                                                                          : file_of(*exercise)};
      const auto same = [&](const Target& earlier) {
        return earlier.exercise == exercise && earlier.file == next.file;
      };
      if (std::ranges::none_of(chosen, same)) chosen.push_back(next);
    }
  }
  return chosen;
}

Target Study::target(const std::string& name) {
  const std::vector<Target> chosen =
      targets(name.empty() ? std::vector<std::string>() : std::vector{name});
  if (chosen.size() > 1)
    throw UsageError("Name one exercise, such as " + chosen.front().exercise->id + '.');
  return chosen.front();
}

const Progress& Study::progress() {
  if (!progress_) progress_ = workspace_ ? load_progress(*workspace_, warn_) : Progress();
  return *progress_;
}

const Record& Study::record(const Exercise& exercise) {
  static const Record blank;
  const auto found = progress().exercises.find(exercise.id);
  return found == progress().exercises.end() ? blank : found->second;
}

void Study::refresh() {
  progress_.reset();
  states_.clear();
}

State Study::state(const Exercise& exercise) {
  if (!states_.contains(&exercise)) states_.emplace(&exercise, read_state(exercise));
  return states_.at(&exercise);
}

State Study::read_state(const Exercise& exercise) {
  const fs::path file = file_of(exercise);
  const std::optional<std::string> text = read_answer(file);
  if (!text) return State::not_started;
  const Record& known = record(exercise);
  const std::string source = known.last || known.passed ? token_digest(*text) : "";
  const std::string verdict = known.last && known.last->source == source ? known.last->verdict : "";
  const bool failed =
      verdict == pmpp::name_of(Verdict::fail) || verdict == pmpp::name_of(Verdict::compile_error);
  // What passed on the simulator can still fail on a GPU.
  if (known.passed && known.passed->source == source)
    return failed ? State::failing : State::passed;
  if (is_untouched_stub(course_, exercise, file, *text)) return State::not_started;
  if (known.passed) return State::edited;
  if (verdict == pmpp::name_of(Verdict::ungraded)) return State::ungraded;
  return failed ? State::failing : State::started;
}

std::string Study::last_worked_on() {
  const std::string& id = progress().current;
  return std::ranges::count(course_.exercises, id, &Exercise::id) > 0 ? id : "";
}

const Exercise* Study::current() {
  const auto found = std::ranges::find(course_.exercises, progress().current, &Exercise::id);
  if (found == course_.exercises.end()) return next_after(nullptr);
  const State now = state(*found);
  return now == State::passed || now == State::ungraded ? next_after(&*found) : &*found;
}

const Exercise* Study::next_after(const Exercise* exercise) {
  const std::vector<Exercise>& all = course_.exercises;
  const std::size_t first = exercise == nullptr ? 0 : exercise - all.data() + 1;
  for (std::size_t step = 0; step < all.size(); ++step) {
    const Exercise& next = all[(first + step) % all.size()];
    if (&next == exercise || lacks_gpu_for(next)) continue;
    const State now = state(next);
    if (now == State::not_started || now == State::started || now == State::failing) return &next;
  }
  return nullptr;
}

Result Study::check(const Target& target, CheckOptions options, bool make_current,
                    const std::function<void()>& when_judged) {
  const Exercise& exercise = *target.exercise;
  std::error_code absent;
  if (workspace_ && target.file == file_of(exercise) && !fs::exists(target.file, absent)) {
    throw UsageError(display_path(target.file) + " is missing.",
                     fmt::format("`pmpp reset {}` gives you its stub, and `pmpp init` all that "
                                 "are missing.",
                                 exercise.id));
  }
  if (workspace_ && options.picture_folder.is_relative() && !options.picture_folder.empty())
    options.picture_folder = display_path(workspace_->root / options.picture_folder);

  const auto is_own = [&] {
    return workspace_ && fs::equivalent(target.file, file_of(exercise), absent);
  };
  // A student who has seen a pass may move on before it is timed.
  std::optional<Record> before_pass;
  if (const auto announce = options.on_pass) {
    options.on_pass = [&, announce](Result early) {
      early.verdict = Verdict::pass;
      if (is_own())
        change_record(exercise, [&](Record& record) {
          before_pass = record;
          note_result(record, early);
        });
      announce(early);
    };
  }
  Result result = pmpp::check(course_, exercise, target.file, options);
  when_judged();
  result.lesson_file = display_path(lesson_of(exercise));

  const bool was_judged = result.verdict != Verdict::not_started;
  if (!is_own() || (!was_judged && !make_current)) return result;
  save([&](Progress& saved) {
    if (make_current) saved.current = exercise.id;
    if (!was_judged) return;
    Record& record = saved.exercises[exercise.id];
    if (before_pass)
      std::tie(record.checks, record.passed) = std::tie(before_pass->checks, before_pass->passed);
    note_result(record, result);
  });
  return result;
}

void Study::make_current(const Exercise& exercise) {
  save([&](Progress& saved) { saved.current = exercise.id; });
}

void Study::change_record(const Exercise& exercise, const std::function<void(Record&)>& change) {
  save([&](Progress& saved) { change(saved.exercises[exercise.id]); });
}

void Study::save(const std::function<void(Progress&)>& change) {
  if (!workspace_) return;
  states_.clear();
  try {
    progress_ = change_progress(*workspace_, warn_, change);
  } catch (const std::exception& failure) {
    warn_(Error(fmt::format("Your progress was not saved. {}", failure.what()),
                "What was saved before is unharmed."));
  }
}

}  // namespace pmpp::study
