#include "grader/verify/cpu_version.hpp"

#include <fmt/core.h>

#include "grader/analysis/cpu_baseline.hpp"

namespace pmpp {

std::vector<std::string> try_cpu_version(const Task& task, std::uint64_t seed) {
  std::vector<Case> cases = plan_cases(task);
  std::erase_if(cases, [](const Case& planned) { return planned.tier > Tier::counted; });
  std::size_t passed_by_zeros = 0;
  for (const Case& planned : cases) {
    const Instance instance(task, planned, seed);
    const Expectation expectation(task, instance, instance.first_window());
    CpuApplication application(task, instance);
    const auto passes = [&] {
      return std::ranges::none_of(expectation.answers(), [&](const Answer& answer) {
        return expectation.compare(answer, application.results()).has_value();
      });
    };
    CpuRun run(2, 1);
    application.load();
    application.compute(run);
    if (!passes()) {
      return {fmt::format("In the problem {}, run_on_cpu() and answers() disagree for {}.",
                          task.problem->name, planned.name)};
    }
    const std::vector<void*> results = application.results();
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i] != nullptr) std::memset(results[i], 0, instance.arguments()[i].bytes());
    }
    passed_by_zeros += passes() ? 1 : 0;
  }
  if (2 * passed_by_zeros < cases.size()) return {};
  return {fmt::format("In the problem {}, an output of zeros passes most small cases.",
                      task.problem->name)};
}

}  // namespace pmpp
