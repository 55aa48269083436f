// *output = the sum of input[0..n)
#include "grader/problems/problem.hpp"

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
          .golden = {{8}},
          .small = {{{1}},
                    {{2}},
                    {{3}},
                    {{33}},
                    {{255}},
                    {{256}},
                    {{257}},
                    {{1024}},
                    {{1031}, "exact"},
                    {{2049}},
                    {{4099}}},
          .counted = {{1 << 16}},
          .medium = {{{(1 << 18) + 5}}, {{(1 << 20) + 2051}}},
          .large = {{{(1 << 22) + 4099}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 4 * n + 4, .flops = n};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  if (is_exact(shape)) {
    arguments.random<float>("input", {n}, [](Random& random) { return random.small_integer(); });
  } else {
    // One sign, so that the sum is far from zero and from any part of itself.
    arguments.random<float>("input", {n}, [](Random& random) { return random.real(0.5, 1); });
  }
  arguments.output("output", {1});
  arguments.scalar("n", n);
}

// A tree that lacks its first or last round sums one half of the elements.
std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<float>("input");
  const std::size_t n = input.size();
  // Sums of small whole numbers agree by chance, and in long arrays other halves come as close.
  if (is_exact(wrong.arguments.shape) || n % 2 != 0 || n > 256) return std::nullopt;
  const auto is_sum_of_half = [&](std::size_t step) {
    double sum = 0;
    for (std::size_t i = 0; i < n / 2; ++i) sum += input[i * step];
    return wrong.follow([=](std::size_t) { return sum; });
  };
  const char* half = is_sum_of_half(1)   ? "the first half of the elements"
                     : is_sum_of_half(2) ? "every second element"
                                         : nullptr;
  if (half == nullptr) return std::nullopt;
  return Mistake{"half-summed", std::string("That is the sum of only ") + half +
                                    ". Does your tree have a round too few? Check the first "
                                    "stride and the last."};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<float>("input");
  const std::size_t n = input.size();
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) if (parallel : n > (1 << 21))
  for (std::size_t i = 0; i < n; ++i) sum += input[i];
  const Expected expected{sum, is_exact(arguments.shape) ? 0 : sum_tolerance(n, sum)};
  return {{.output = "output", .at = [=](std::size_t) { return expected; }, .diagnose = diagnose}};
}

PMPP_VECTORISED float add_up(const float* values, std::size_t n) {
  float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
  for (std::size_t i = 0; i < n; ++i) sum += values[i];
  return sum;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto input = arguments.input<float>("input");
  float& total = arguments.output<float>("output")[0];
  cpu.for_range(input.size(), [&](std::size_t begin, std::size_t end) {
    const float part = add_up(&input[begin], end - begin);
#pragma omp atomic
    total += part;
  });
}

const RegisteredProblem problem({"reduction", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
