// *largest = the maximum of input[0..n), and *position = the lowest index that holds it
#include <omp.h>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"largest", Type::f32, Role::output},
                         {"position", Type::i32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{8}, "ties"},
          .small = {{{1}},
                    {{2}, "last"},
                    {{3}, "negative"},
                    {{33}, "last"},
                    {{255}, "negative"},
                    {{256}, "ties"},
                    {{257}, "last"},
                    {{300}, "first"},
                    {{600}, "far negative"},
                    {{1024}},
                    {{1031}, "ties"},
                    {{2049}},
                    {{4099}, "last"}},
          .counted = {{1 << 15}, "ties"},
          .medium = {{{(1 << 17) + 5}, "negative"},
                     {{(1 << 18) + 7}, "ties"},
                     {{(1 << 20) + 2051}, "last"}},
          .large = {{{(1 << 22) + 4099}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 4 * n + 8, .flops = n};
}

// Values near the top are rare, so that even a long array has one maximum, which may lie anywhere.
float draw_peaked(Random& random) {
  return random.real(-10, 10) * random.real(0.1, 1) * random.real(0.1, 1);
}

void fill_with_ties(std::span<float> values, int n, Random& random) {
  for (float& value : values) value = random.integer(1, 8);
  for (int tie = 0; tie < std::min(n / 2, 24); ++tie) values[random.integer(n / 8, n - 1)] = 9;
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  if (shape.variant.empty()) {
    arguments.random<float>("input", {n}, draw_peaked);
  } else if (shape.variant == "ties") {
    fill_with_ties(arguments.sliding<float>("input", {n}), n, arguments.generator());
  } else if (shape.variant.ends_with("negative")) {
    const double scale = shape.variant == "negative" ? 10 : 1e38;
    arguments.random<float>("input", {n},
                            [=](Random& random) { return random.real(-3 * scale, -scale); });
  } else {
    const std::span<float> values = arguments.sliding<float>("input", {n});
    for (float& value : values) value = draw_peaked(arguments.generator());
    values[shape.variant == "last" ? n - 1 : 0] = arguments.generator().real(11, 12);
  }
  arguments.output("largest", {1});
  arguments.output("position", {1});
  arguments.scalar("n", n);
}

PMPP_VECTORISED float maximum(const float* values, std::size_t n) {
  float most = values[0];
#pragma omp simd reduction(max : most) simdlen(32)
  for (std::size_t i = 0; i < n; ++i) most = values[i] > most ? values[i] : most;
  return most;
}

// Finds the first stretch that holds the maximum with vector instructions, and then the place in
// it.
std::size_t first_maximum(std::span<const float> values) {
  constexpr std::size_t stretch = 2048;
  std::size_t start = 0;
  float most = values[0];
  for (std::size_t first = 0; first < values.size(); first += stretch) {
    const float here = maximum(&values[first], std::min(stretch, values.size() - first));
    if (here <= most) continue;
    most = here;
    start = first;
  }
  return std::find(values.begin() + start, values.end(), most) - values.begin();
}

std::size_t first_maximum(std::span<const float> values, CpuRun& cpu) {
  std::size_t best = 0;
  cpu.for_range(values.size(), [&](std::size_t begin, std::size_t end) {
    const std::size_t mine = begin + first_maximum(values.subspan(begin, end - begin));
#pragma omp critical
    if (values[mine] > values[best] || (values[mine] == values[best] && mine < best)) best = mine;
  });
  return best;
}

std::optional<Mistake> diagnose_largest(const WrongResults& wrong) {
  const double actual = wrong.actual[0];
  const double expected = wrong.expected[0].value;
  // A rounded maximum is no element either, but it is close.
  if (expected < 0 && actual > 0.99 * expected && actual < 1e-30) {
    return Mistake{"wrong-identity",
                   "All the elements are negative, and your result is larger than any of them. "
                   "What does a thread start from, or offer when it has no element? That value "
                   "must lose against every element there could be."};
  }
  const auto input = wrong.arguments.input<float>("input");
  if (input.back() == expected && std::ranges::count(input, actual) > 0) {
    return Mistake{"end-not-seen",
                   "The maximum is the very last element, and you found a smaller one. Does the "
                   "end of the input reach a thread, and does that thread's block reach the final "
                   "round?"};
  }
  return std::nullopt;
}

std::optional<Mistake> diagnose_position(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<float>("input");
  const double actual = wrong.actual[0];
  if (actual < 0 || actual >= input.size()) return std::nullopt;
  const auto value_at = [&](double index) { return input[static_cast<std::size_t>(index)]; };
  if (value_at(actual) == value_at(wrong.expected[0].value)) {
    return Mistake{"later-tie",
                   "Your position holds the maximum, but so does a lower one. When two equal "
                   "values meet, which one do you keep? In a tree, the left one need not have the "
                   "lower index."};
  }
  return Mistake{"position-lost",
                 "The value is right, but it is not at the position that you give. Does the index "
                 "travel with its value through every step, and is it an index into input?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<float>("input");
  CpuRun cpu(input.size() > (1 << 21) ? omp_get_max_threads() : 1, 1);
  const std::size_t first = first_maximum(input, cpu);
  const Expected largest{input[first]};
  const Expected position{static_cast<double>(first)};
  return {{.output = "largest",
           .at = [=](std::size_t) { return largest; },
           .diagnose = diagnose_largest},
          {.output = "position",
           .at = [=](std::size_t) { return position; },
           .diagnose = diagnose_position}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto input = arguments.input<float>("input");
  const std::size_t best = first_maximum(input, cpu);
  arguments.output<float>("largest")[0] = input[best];
  arguments.output<int>("position")[0] = static_cast<int>(best);
}

const RegisteredProblem problem({"argmax", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
