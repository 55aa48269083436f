#include "grader/judge/rival.hpp"

#include <fmt/core.h>

#include "grader/judge/contestants.hpp"
#include "grader/judge/signature.hpp"
#include "grader/toolchain/diagnostics.hpp"

namespace pmpp {

Rival Rival::reference(const Course& course, const Submission& submission) {
  const fs::path file = course.solution_file(submission.exercise);
  if (!submission.exercise.task.split.empty()) return {};  // its ranks would crowd the GPUs
  if (!fs::exists(file) || fs::equivalent(file, submission.source.path())) return {};
  // Where its time sets a score, it runs exactly as the student's code does.
  const Toolkit toolkit = submission.shared_gpu != nullptr
                              ? submission.toolkit
                              : with_quick_start(submission.toolkit, submission.exercise);
  return {"reference solution", submission, toolkit, file, submission.exercise.libraries};
}

Rival Rival::peer(const Course& course, const Submission& submission) {
  const std::optional<Peer>& named = submission.exercise.peer;
  if (!named || !named->ceiling.empty()) return {};
  return {named->name, submission, submission.toolkit, course.peer_file(submission.exercise),
          named->libraries};
}

Rival::Rival(std::string name, const Submission& submission, Toolkit toolkit, const fs::path& file,
             const std::vector<std::string>& libraries)
    : name_(std::move(name)) {
  try {
    if (!fs::exists(file)) throw Error("This copy of the course comes without its code.");
    const StudentSource source(file);
    // The solution must stay out of the student's sandbox.
    toolkit.sandbox = nullptr;
    const ModuleRequest request{toolkit, source, module_request(submission, source).parameter_types,
                                libraries};
    auto [started, module] = start_and_build(request, submission.exercise.minimum_capability);
    if (!module.build.succeeded)
      throw Error(read_diagnostics(module.build, {source}).front().message);
    const Task& task = submission.exercise.task;
    // A library's first call can take many seconds.
    session_ = std::make_unique<Session>(std::move(started), task, 60, submission.seed);
    const auto unusable =
        check_loaded(task, source, session_->load(module.library(), std::nullopt));
    if (unusable) throw Error(unusable->message);
  } catch (const Error& error) {
    drop_out(error.what());
  } catch (const worker::Stopped&) {
    drop_out("It crashed while it was being loaded.");
  }
}

void Rival::load_inputs(CaseStore& cases, const Wait& is_dismissed) {
  if (!session_) return;
  try {
    upload_ahead(session_->worker(), cases, top_rungs(large_cases(cases)), is_dismissed);
  } catch (const Error& error) {
    drop_out(error.what());
  }
}

void Rival::drop_out(std::string_view reason) {
  trouble_ = fmt::format("No comparison with {}: {}", name_, reason);
  session_.reset();
}

std::optional<double> Rival::call(const PreparedCase& prepared, bool compare) {
  if (!session_) return std::nullopt;
  const Attempt made = session_->attempt(
      prepared, {.window = prepared.instance.first_window(), .timed = true, .compare = compare});
  if (made.ends_session() || made.activity.gpu_memory_ran_out > 0) {
    drop_out("It crashed or ran out of GPU memory.");
  } else if (made.mismatch) {
    drop_out("Its answer was wrong.");
  }
  return session_ ? std::optional(made.report.seconds) : std::nullopt;
}

void Rival::warm_up(const PreparedCase& prepared) {
  seconds_.clear();
  ratios_.clear();
  witnessed_ratios_.clear();
  warm_up_seconds_ = call(prepared, true).value_or(0);
}

void Rival::take_turn(const PreparedCase& prepared, double student_seconds,
                      const Session& student) {
  if (const std::optional<double> seconds = call(prepared, false)) {
    seconds_.push_back(*seconds);
    ratios_.push_back(student_seconds / *seconds);
    // The student's worker tells its own time. What it does around solve, this one does too.
    const double around = 1.5 * (session_->last_call_seconds() - *seconds) + 0.5e-3;
    witnessed_ratios_.push_back(std::max(student_seconds, student.last_call_seconds() - around) /
                                *seconds);
  }
}

bool Rival::has_repeated_itself() const {
  return seconds_.empty() || is_slow_repeat(warm_up_seconds_, seconds_.front());
}

std::optional<Comparison> Rival::comparison() const {
  if (!session_ || seconds_.empty()) return std::nullopt;
  return Comparison{name_, spread_of(seconds_).median, spread_of(ratios_).median,
                    spread_of(witnessed_ratios_).median};
}

}  // namespace pmpp
