// What must hold for every problem, so that its comparison is both fair and sharp.
#include <set>

#include "grader/analysis/cpu_baseline.hpp"
#include "grader/cases/element.hpp"
#include "grader/problems/registry.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;

namespace {

// Whether the CPU version's results still pass once `spoil(array, argument, count)` has had them.
template <class Spoil>
bool passes(const Task& task, const Case& planned, std::uint64_t seed, int threads, Spoil spoil) {
  const Instance instance(task, planned, seed);
  CpuApplication application(task, instance);
  CpuRun run(threads, 1);
  application.load();
  application.compute(run);
  const std::vector<void*> results = application.results();
  const Expectation expectation(task, instance, instance.first_window());
  for (const Answer& answer : expectation.answers()) {
    const std::size_t index = instance.index_of(answer.output);
    spoil(results[index], instance.arguments()[index].parameter.type, answer.count);
  }
  return std::ranges::none_of(expectation.answers(), [&](const Answer& answer) {
    return expectation.compare(answer, results).has_value();
  });
}

template <class Test>
void for_each_problem(Test test) {
  for (const auto& [name, problem] : all_problems()) {
    INFO("problem " << name);
    const Task task{&problem, problem.describe()};
    std::vector<Case> cases = plan_cases(task);
    std::erase_if(cases, [](const Case& planned) { return planned.tier > Tier::counted; });
    test(task, cases);
  }
}

template <class Spoil>
std::size_t count_failing(const Task& task, const std::vector<Case>& cases, Spoil spoil) {
  return std::ranges::count_if(
      cases, [&](const Case& planned) { return !passes(task, planned, 1, 1, spoil); });
}

double to_half_precision(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::round(fraction * 2048) / 2048, exponent);
}

}  // namespace

TEST_CASE("the CPU version passes, with its work split in different ways") {
  for_each_problem([](const Task& task, const std::vector<Case>& cases) {
    for (const Case& planned : cases) {
      for (const int threads : {1, 2, 3}) {
        INFO(planned.name << " on " << threads << " threads");
        CHECK(passes(task, planned, 100 + threads, threads, [](void*, Type, std::size_t) {}));
      }
    }
  });
}

TEST_CASE("all zeros fail in most cases") {
  for_each_problem([](const Task& task, const std::vector<Case>& cases) {
    const auto clear = [](void* array, Type type, std::size_t count) {
      std::memset(array, 0, count * facts_of(type).bytes);
    };
    CHECK(2 * count_failing(task, cases, clear) > cases.size());
  });
}

TEST_CASE("results in half precision fail") {
  for_each_problem([](const Task& task, const std::vector<Case>& cases) {
    bool has_reals = false;
    const std::size_t failing =
        count_failing(task, cases, [&](void* array, Type type, std::size_t count) {
          has_reals = has_reals || facts_of(type).is_real;
          for (std::size_t i = 0; i < count && facts_of(type).is_real; ++i) {
            write_element(array, type, i, to_half_precision(read_element(array, type, i)));
          }
        });
    CHECK((failing > 0) == has_reals);
  });
}

TEST_CASE("a dropped element fails every reduction case, whatever the seed") {
  const Problem& problem = all_problems().at("reduction");
  const Task task{&problem, problem.describe()};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const Case& planned : plan_cases(task)) {
      if (planned.tier > Tier::counted) break;
      const Instance instance(task, planned, seed);
      const Expectation expectation(task, instance, instance.first_window());
      const Expected expected = expectation.answers()[0].at(0);
      const auto input = expectation.arguments().input<float>("input");
      CHECK_FALSE(matches(expected.value - input[seed % input.size()], expected));
      float backwards = 0;
      for (std::size_t i = input.size(); i-- > 0;) backwards += input[i];
      CHECK(matches(backwards, expected));
    }
  }
}

TEST_CASE("NaN and infinity match nothing finite") {
  CHECK_FALSE(matches(NAN, {1, INFINITY}));
  CHECK_FALSE(matches(INFINITY, {1, 1e300}));
  CHECK(matches(-INFINITY, {-INFINITY, 0}));
}

TEST_CASE("a property decides where several answers are right") {
  Problem any_order = all_problems().at("vector-add");
  any_order.answers = [](const Arguments&) {
    return std::vector<Answer>{{.output = "c",
                                .at = [](std::size_t) { return Expected{1}; },
                                .property =
                                    [](const Arguments& results) {
                                      return results.output<float>("c")[0] > 0 ? ""
                                                                               : "not positive";
                                    }}};
  };
  const Task task{&any_order, any_order.describe()};
  for (const double value : {7.0, -7.0}) {
    const auto set = [&](void* array, Type type, std::size_t) {
      write_element(array, type, 0, value);
    };
    CHECK(passes(task, plan_cases(task).front(), 1, 1, set) == (value > 0));
  }
}

TEST_CASE("no case leaves the promised sizes") {
  Random random(1);
  for_each_problem([&](Task task, const std::vector<Case>&) {
    for (SizeRange& range : task.description.sizes) {
      if (range.max < 4096 || range.min > 32) continue;
      range.max = 1 << random.integer(5, 12);
      range.multiple_of = std::max<std::int64_t>(range.multiple_of, 1 << random.integer(0, 5));
    }
    for (const Case& planned : plan_cases(task)) {
      for (std::size_t i = 0; i < planned.shape.sizes.size(); ++i) {
        const SizeRange& range = task.description.sizes[i];
        const std::int64_t size = planned.shape.sizes[i];
        CHECK((size >= range.min && size <= range.max && size % range.multiple_of == 0));
      }
    }
  });
}

TEST_CASE("timed calls see changing data that is not all zeros") {
  const Problem& problem = all_problems().at("reduction");
  const Task task{&problem, problem.describe()};
  const std::vector<Case> cases = plan_cases(task);
  const Instance instance(task, *std::ranges::find(cases, Tier::large, &Case::tier), 1);
  Random random(2);
  std::set<double> sums;
  for (int call = 0; call < 10; ++call)
    sums.insert(Expectation(task, instance, instance.draw_window(random)).answers()[0].at(0).value);
  CHECK(sums.size() > 7);
}
