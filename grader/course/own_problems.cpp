#include "grader/course/own_problems.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "grader/cases/golden.hpp"
#include "grader/course/course_file.hpp"
#include "grader/support/error.hpp"
#include "grader/toolchain/includes.hpp"
#include "grader/toolchain/problem_library.hpp"

namespace pmpp {
namespace {

void require_sound_description(const Description& description) {
  for (const SizeRange& range : description.sizes) {
    if (range.min > range.max || range.multiple_of < 1)
      throw Error(fmt::format("no size is in the range of {}", range.name));
  }
  if (description.small.empty()) throw Error("it has no small cases");
  const std::vector<Shape> single{description.golden, description.counted};
  for (const auto* shapes :
       {&single, &description.small, &description.medium, &description.large}) {
    for (const Shape& shape : *shapes) {
      if (shape.sizes.size() != description.sizes.size())
        throw Error("golden, counted and every other case need one number for each of its sizes");
    }
  }
}

// The rest of pmpp trusts a problem, and would crash or misjudge on these.
void require_sound(const Problem& problem) {
  if (!problem.describe || !problem.work || !problem.generate || !problem.answers ||
      !problem.run_on_cpu) {
    throw Error("it must register all five functions");
  }
  const Task task{&problem, problem.describe()};
  require_sound_description(task.description);
  const Instance instance(task, plan_cases(task).front(), golden_seed);
  const Expectation expectation(task, instance, instance.first_window());
  for (const Answer& answer : expectation.answers()) {
    if (!answer.at || !instance.arguments()[instance.index_of(answer.output)].is_compared())
      throw Error(fmt::format("its answer for {} needs an output and an `at`", answer.output));
  }
  if (expectation.answers().empty()) throw Error("it has no answers, so anything would pass");
}

}  // namespace

fs::path problem_file(const fs::path& course_root, const std::string& name) {
  return course_root / "problems" / (name + ".cpp");
}

std::vector<std::string> own_problem_names(const fs::path& course_root) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(course_root / "problems", absent)) {
    if (file.extension() == ".cpp" && is_plain_name(file.stem().string()))
      names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

bool has_own_problem(const Course& course, const Exercise& exercise) {
  return fs::exists(problem_file(course.root, exercise.task.problem->name));
}

std::vector<fs::path> problem_sources(const Course& course, const Exercise& exercise) {
  if (!has_own_problem(course, exercise)) return {};
  std::vector<fs::path> sources{problem_file(course.root, exercise.task.problem->name)};
  const Includes includes = find_includes(sources.front());
  sources.insert(sources.end(), includes.files.begin(), includes.files.end());
  return sources;
}

const Problem& unloaded_problem(const std::string& name) {
  static std::mutex adding;
  static std::map<std::string, Problem> problems;
  const std::lock_guard lock(adding);
  return problems.try_emplace(name, Problem{name}).first->second;
}

const Problem& load_own_problem(const fs::path& file) {
  const Problem& problem = load_problem(file);
  try {
    require_sound(problem);
  } catch (const std::exception& fault) {
    throw Error(fmt::format("The problem {} is faulty: {}.", display_path(file), fault.what()));
  }
  return problem;
}

Exercise with_problem(const Course& course, const Exercise& exercise) {
  if (exercise.task.problem->describe != nullptr) return exercise;
  const Course whole = read_course(course.root, exercise.id);
  const auto found = std::ranges::find(whole.exercises, exercise.id, &Exercise::id);
  if (found == whole.exercises.end()) throw Error(exercise.id + " has just left the course.");
  return *found;
}

}  // namespace pmpp
