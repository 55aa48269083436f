#include "grader/study/originals.hpp"

#include <fmt/core.h>

#include "grader/course/stubs.hpp"
#include "grader/study/storage.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace pmpp::study {
namespace {

// The newest version that is the recorded stub, since students commit their work too.
std::optional<std::string> stub_from_git(const Course& course, const Exercise& exercise) {
  if (!find_program("git")) return std::nullopt;
  const fs::path stub = course.stub_file(exercise);
  const std::string name = "./" + stub.lexically_relative(course.root).string();
  const Finished log = run_command({{"git", "log", "--format=%H", "--", name}, course.root}, 60);
  if (!log.status.succeeded()) return std::nullopt;
  for (const std::string_view commit : split(log.output, '\n')) {
    const Finished shown =
        run_command({{"git", "show", fmt::format("{}:{}", commit, name)}, course.root}, 60);
    if (shown.status.succeeded() && is_untouched_stub(course, exercise, stub, shown.output))
      return shown.output;
  }
  return std::nullopt;
}

Error no_original(const Course& course, const Exercise& exercise) {
  return Error(fmt::format("{} is not the course's stub, and git has no copy of that.",
                           display_path(course.stub_file(exercise))),
               "Take the file from a fresh download of the course.");
}

}  // namespace

std::string original_stub(const Course& course, const Exercise& exercise) {
  const fs::path stub = course.stub_file(exercise);
  if (fs::exists(stub)) {
    std::string text = read_file(stub);
    if (!is_recorded(course, exercise) || is_untouched_stub(course, exercise, stub, text))
      return text;
  }
  if (const auto text = stub_from_git(course, exercise)) return *text;
  throw no_original(course, exercise);
}

Reset reset(Study& study, const Exercise& exercise) {
  const Course& course = study.course();
  const Workspace& workspace = study.require_workspace();
  // In place, the file cannot vouch for its own comments, nor for anything without a record.
  std::optional<std::string> stub =
      workspace.in_place ? stub_from_git(course, exercise) : std::nullopt;
  if (!stub && workspace.in_place && !is_recorded(course, exercise))
    throw no_original(course, exercise);
  if (!stub) stub = original_stub(course, exercise);

  const fs::path file = study.file_of(exercise);
  Reset done{.changed = true};
  {
    const Descriptor lock = workspace.lock();
    if (fs::exists(file)) {
      const std::string work = read_file(file);
      if (work == *stub) return {};
      done.copy = dated_name(workspace.state_folder() / "replaced", file);
      write_durably(done.copy, work);
    }
    write_file(file, *stub);
  }
  study.change_record(exercise, [](Record& record) { record.hints = 0; });
  return done;
}

}  // namespace pmpp::study
