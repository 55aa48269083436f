// output[i] = input[0] + ... + input[i]
#include <memory>

#include "grader/problems/running_sums.hpp"

namespace pmpp {
namespace {

// No float tolerance is both fair and sharp for long sums, so those have exact values.
bool is_exact(const Shape& shape) {
  return shape.variant == "exact" || shape.sizes[0] > 4096;
}

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{8}, "exact"},
          .small = {{{1}},
                    {{2}},
                    {{3}},
                    {{33}},
                    {{256}},
                    {{257}},
                    {{1023}, "exact"},
                    {{1025}},
                    {{2051}},
                    {{8209}}},
          .counted = {{1 << 15}},
          .medium = {{{(1 << 20) + 2051}}},
          .large = {{{(1 << 22) + 4099}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 8 * n, .flops = n};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  if (is_exact(shape)) {
    arguments.random<float>("input", {n}, &Random::small_integer);
  } else {
    arguments.random<float>("input", {n}, [](Random& random) { return random.real(0.5, 1); });
  }
  arguments.output("output", {n});
  arguments.scalar("n", n);
}

// The ways in which groups of `size` elements, each scanned rightly, can be joined wrongly.
std::optional<Mistake> diagnose_offsets(const WrongResults& wrong, std::size_t size) {
  const auto before = [&](std::size_t group) {
    return group == 0 ? 0 : wrong.expected[std::min(group * size, wrong.actual.size()) - 1].value;
  };
  const auto has_offsets = [&](const std::function<double(std::size_t group)>& offset) {
    return wrong.follow([&](std::size_t i) {
      const std::size_t group = i / size;
      return wrong.expected[i].value - before(group) + offset(group);
    });
  };
  const std::string fact =
      "Each group of " + std::to_string(size) + " elements is scanned rightly in itself, but ";
  if (has_offsets([](std::size_t) { return 0; })) {
    return Mistake{"offset-missing",
                   fact + "starts again from zero. How does it learn what came before it?"};
  }
  if (has_offsets([&](std::size_t group) { return before(group + 1); }) ||
      has_offsets([&](std::size_t group) { return group == 0 ? 0 : before(group + 1); })) {
    return Mistake{"offset-shifted",
                   fact +
                       "what you add to it includes its own total. Is your scan of the totals "
                       "inclusive or exclusive, and which entry belongs to this group?"};
  }
  if (has_offsets([&](std::size_t group) { return group == 0 ? 0 : before(group - 1); })) {
    return Mistake{"offset-shifted",
                   fact +
                       "what you add to it lacks the total of the group just before. Is your scan "
                       "of the totals inclusive or exclusive, and which entry belongs to this "
                       "group?"};
  }
  if (has_offsets(
          [&](std::size_t group) { return group == 0 ? 0 : before(group) - before(group - 1); })) {
    return Mistake{"offset-not-scanned",
                   fact + "gets only the total of the one before it. What about the earlier ones?"};
  }
  return std::nullopt;
}

// Where no formula fits the whole output, the first wrong sum may still tell.
std::optional<Mistake> diagnose_first(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<float>("input");
  if (wrong.actual[0] == 32.0 * input[0]) {
    return Mistake{"added-to-itself",
                   "output[0] is 32 times input[0], so it was doubled five times. What does a "
                   "shuffle give to a lane that has no partner?"};
  }
  const auto is_off_by = [&](std::size_t i, double error) {
    return std::abs(wrong.actual[i] - wrong.expected[i].value - error) <=
           wrong.expected[i].tolerance;
  };
  std::size_t i = 0;
  while (i < input.size() && is_off_by(i, 0)) ++i;
  if (i == 0 || i == input.size()) return std::nullopt;
  const std::string first = "The first wrong sum, output[" + std::to_string(i) + "], ";
  if (i % 32 == 0 && i + 2 < input.size()) {
    const double error = wrong.actual[i] - wrong.expected[i].value;
    if (is_off_by(i + 1, error) && is_off_by(i + 2, error)) {
      return Mistake{"offset-wrong",
                     first +
                         "starts a warp or a tile, and the next ones are off by the same amount. "
                         "So look at its offset: does that cover everything before it, also when "
                         "there are more totals than one warp or block can scan?"};
    }
  }
  if (is_off_by(i, -input[i])) {
    return Mistake{"element-left-out", first + "lacks its own element. Is that one loaded?"};
  }
  if (wrong.actual[i] == input[i]) {
    return Mistake{
        "nothing-added",
        first + "is just its own element. Which step should add the earlier ones to it?"};
  }
  return std::nullopt;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<float>("input");
  if (wrong.follow([&](std::size_t i) { return i == 0 ? 0 : wrong.expected[i - 1].value; })) {
    return Mistake{"exclusive-scan",
                   "Each sum leaves out its own element. This scan is inclusive."};
  }
  for (std::size_t size = 4; size < input.size(); size *= 2) {
    if (auto mistake = diagnose_offsets(wrong, size)) return mistake;
    const auto last_few = [&](std::size_t i) {
      return wrong.expected[i].value - (i < size ? 0 : wrong.expected[i - size].value);
    };
    if (wrong.follow(last_few)) {
      return Mistake{"too-few-steps", "Each output is the sum of only the last " +
                                          std::to_string(size) +
                                          " elements. How far back must the final step reach?"};
    }
  }
  return diagnose_first(wrong);
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto sums = std::make_shared<RunningSums<float>>(arguments.input<float>("input"));
  const bool exact = is_exact(arguments.shape);
  const auto at = [=](std::size_t i) {
    const double sum = sums->at(i);
    // Twice the sum: a scan may take a prefix as the difference of a longer one and its end.
    return Expected{sum, exact ? 0 : sum_tolerance(i + 1, 2 * sum)};
  };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  scan_on_cpu(arguments.input<float>("input"), {}, arguments.output<float>("output"), cpu);
}

const RegisteredProblem problem({"scan", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
