#include "grader/course/course.hpp"

#include <fmt/core.h>

#include "grader/course/course_file.hpp"
#include "grader/course/names.hpp"
#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"

namespace pmpp {
namespace {

fs::path file_in(const fs::path& folder, const Exercise& exercise, const char* extension) {
  return folder / chapter_name(exercise.chapter) / (exercise.id + extension);
}

fs::path nearest_root() {
  std::error_code unreadable;
  for (fs::path folder = fs::current_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / course_file_name, unreadable)) return folder;
  }
  return shipped_course_folder();
}

}  // namespace

// In a build folder, share/pmpp holds links to the checkout.
fs::path shipped_course_folder() {
  return fs::weakly_canonical(share_folder() / course_file_name).parent_path();
}

fs::path Course::stub_file(const Exercise& exercise) const {
  return file_in(root / "exercises", exercise, ".cu");
}

fs::path Course::lesson_file(const Exercise& exercise) const {
  return file_in(root / "exercises", exercise, ".md");
}

fs::path Course::solution_file(const Exercise& exercise) const {
  return file_in(root / "solutions", exercise, ".cu");
}

fs::path Course::peer_file(const Exercise& exercise) const {
  return file_in(root / "peers", exercise, ".cu");
}

fs::path Course::chapter_file(const Chapter& chapter) const {
  return root / "exercises" / chapter_name(chapter.number) / "README.md";
}

fs::path Course::student_file(const Exercise& exercise) const {
  const fs::path here = fs::current_path() / (exercise.id + ".cu");
  return fs::exists(here) && here != solution_file(exercise) ? here : stub_file(exercise);
}

fs::path Course::golden_folder(const Problem& problem) const {
  const fs::path own = root / "data" / problem.name;
  return fs::exists(own) ? own : shipped_course_folder() / "data" / problem.name;
}

std::vector<const Exercise*> Course::all() const {
  std::vector<const Exercise*> every;
  every.reserve(exercises.size());
  for (const Exercise& exercise : exercises) every.push_back(&exercise);
  return every;
}

std::vector<const Exercise*> Course::select(const std::vector<std::string>& names) const {
  std::vector<const Exercise*> chosen;
  for (const std::string& name : names) {
    for (const Exercise* exercise : exercises_named(*this, name)) {
      if (std::ranges::find(chosen, exercise) == chosen.end()) chosen.push_back(exercise);
    }
  }
  return chosen;
}

std::string chapter_name(int number) {
  return fmt::format("ch{:02}", number);
}

Course open_course(const fs::path& folder) {
  if (folder.empty()) return read_course(nearest_root());
  if (!fs::exists(folder / course_file_name)) {
    throw UsageError(fmt::format("There is no {} in {}.", course_file_name, folder.string()));
  }
  return read_course(fs::canonical(folder));
}

}  // namespace pmpp
