#include "grader/course/record.hpp"

#include <map>

#include "grader/cases/golden.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/course/stubs.hpp"

namespace pmpp {
namespace {

// Each of the course's problems with its own sizes, which no exercise has narrowed.
std::map<std::string, Task> problems_of(const Course& course) {
  std::map<std::string, Task> tasks;
  for (const Exercise& exercise : course.exercises) {
    const Problem* problem = with_problem(course, exercise).task.problem;
    tasks[problem->name] = {problem, problem->describe()};
  }
  return tasks;
}

}  // namespace

std::size_t record_golden_case(const Problem& problem, const fs::path& course_root) {
  const Task task{&problem, problem.describe()};
  const std::vector<Case> cases = plan_cases(task);
  const auto golden = std::ranges::find(cases, Tier::golden, &Case::tier);
  if (golden == cases.end()) return 0;
  write_case(task, Instance(task, *golden, golden_seed), course_root / "data" / problem.name);
  return 1;
}

std::size_t record_golden_cases(const Course& course) {
  std::size_t count = 0;
  for (const auto& [name, task] : problems_of(course))
    count += record_golden_case(*task.problem, course.root);
  return count;
}

std::size_t record_samples(const Course& course, const fs::path& folder) {
  std::size_t count = 0;
  for (const auto& [name, task] : problems_of(course)) {
    for (const Case& planned : plan_cases(task)) {
      if (planned.tier > Tier::small) continue;
      write_case(task, Instance(task, planned, golden_seed),
                 folder / name / std::to_string(count++));
    }
  }
  return count;
}

void record_stubs(const Course& course) {
  write_file(stub_record_file(course), stub_record(course));
}

}  // namespace pmpp
