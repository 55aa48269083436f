// Large sorts and filters are judged by a property, and only a GPU runs them in a check.
#include "grader/analysis/cpu_baseline.hpp"
#include "grader/judge/wrong_output.hpp"
#include "grader/problems/registry.hpp"
#include "grader/support/text.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;

namespace {

// What a student is told once `spoil` has had the CPU's output for the first large case.
std::string complaint(const std::string& name, void (*spoil)(unsigned* output)) {
  const Problem& problem = all_problems().at(name);
  const Task task{&problem, problem.describe()};
  const std::vector<Case> cases = plan_cases(task);
  const Instance instance(task, *std::ranges::find(cases, Tier::large, &Case::tier), 1);
  CpuApplication application(task, instance);
  CpuRun run(2, 1);
  application.load();
  application.compute(run);
  const std::vector<void*> results = application.results();
  spoil(static_cast<unsigned*>(results[instance.index_of("output")]));

  const Expectation expectation(task, instance, instance.first_window());
  Attempt attempt{.plan = {.window = instance.first_window()}};
  attempt.mismatch =
      expectation.compare(expectation.answers().back(), results, std::vector<std::size_t>{0});
  if (!attempt.mismatch) return "";
  return describe_wrong_output({.calls = {{&instance, attempt}}}, {}, task).message;
}

void swap_two(unsigned* output) {
  std::swap(output[5000], output[9000]);
}

}  // namespace

TEST_CASE("a large sort is judged in full") {
  CHECK(complaint("sort", [](unsigned*) {}).empty());
  CHECK(contains(complaint("sort", swap_two), "output[5001]"));
  CHECK(contains(complaint("sort", [](unsigned* output) { output[5000] = output[5001]; }),
                 "not hold the same keys"));
}

TEST_CASE("a large unstable filter is judged in full, in any order") {
  CHECK(complaint("filter-any-order", swap_two).empty());
  CHECK(contains(complaint("filter-any-order", [](unsigned* output) { output[5000] = -99; }),
                 "output[5000] is -99, which is not greater"));
  const auto change_one = [](unsigned* output) { output[5000] = output[5000] == 77 ? 78 : 77; };
  CHECK(contains(complaint("filter-any-order", change_one), "more often"));
}
