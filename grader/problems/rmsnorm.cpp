// state += update, and then output = state / sqrt(the row's mean square + epsilon) * gain.
#include "grader/problems/problem.hpp"
#include "grader/problems/row_cache.hpp"

namespace pmpp {
namespace {

constexpr float epsilon = 1e-5F;

Description describe() {
  return {.parameters = {{"state", Type::f32, Role::in_place},
                         {"update", Type::f32, Role::input},
                         {"gain", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"tokens", Type::i32, Role::scalar},
                         {"width", Type::i32, Role::scalar}},
          .sizes = {{"tokens", 1, 8192}, {"width", 1, 8192}},
          .golden = {{2, 4}},
          .small = {{{1, 1}},
                    {{3, 2}},
                    {{5, 33}},
                    {{2, 256}},
                    {{3, 257}},
                    {{2, 1031}},
                    {{4, 67}, "tiny values"}},
          .counted = {{16, 1024}},
          .medium = {{{3, 8192}}, {{259, 5}}, {{67, 2053}}},
          .large = {{{512, 1024}}, {{2053, 2039}}, {{6144, 4096}}}};
}

Work work(const Shape& shape) {
  const double count = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 16 * count + 4 * shape.sizes[1], .flops = 5 * count};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int tokens = shape.sizes[0];
  const int width = shape.sizes[1];
  const double size = shape.variant == "tiny values" ? 0.004 : 4;
  const auto draw = [=](Random& random) { return random.real(-size, size); };
  arguments.random<float>("state", {tokens, width}, draw);
  arguments.random<float>("update", {tokens, width}, draw);
  arguments.random<float>("gain", {width}, [](Random& random) { return random.real(0.5, 1.5); });
  arguments.output("output", {tokens, width});
  arguments.scalar("tokens", tokens);
  arguments.scalar("width", width);
}

// `scale_of` turns a row's mean square into its factor.
auto normalised(const Arguments& arguments, double (*scale_of)(double mean_square)) {
  const auto state = arguments.input<float>("state");
  const auto update = arguments.input<float>("update");
  const auto gain = arguments.input<float>("gain");
  const std::size_t width = gain.size();
  const auto scales = once_per_row(state.size() / width, [=](std::size_t row) {
    double squares = 0;
    for (std::size_t i = row * width; i < (row + 1) * width; ++i)
      squares += std::pow(double{state[i]} + update[i], 2);
    return scale_of(squares / width);
  });
  return [=](std::size_t i) {
    const double value = (double{state[i]} + update[i]) * scales(i / width) * gain[i % width];
    return Expected{value, (1e-6 + sum_tolerance(width, 1)) * std::abs(value)};
  };
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto follows = [&](double (*scale_of)(double)) {
    const auto other = normalised(wrong.arguments, scale_of);
    return wrong.follow([&](std::size_t i) { return other(i).value; });
  };
  if (follows([](double mean_square) { return 1 / std::sqrt(mean_square); }) ||
      follows([](double mean_square) { return 1 / (std::sqrt(mean_square) + epsilon); })) {
    return Mistake{"epsilon",
                   "The small constant is missing, or in the wrong place. It belongs under the "
                   "root, and it matters when a row's values are tiny."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto state = arguments.input<float>("state");
  const auto update = arguments.input<float>("update");
  const auto sum = [=](std::size_t i) {
    const double value = double{state[i]} + update[i];
    return Expected{value, sum_tolerance(1, std::abs(value))};
  };
  const auto scale_of = [](double mean_square) { return 1 / std::sqrt(mean_square + epsilon); };
  return {{"state", sum},
          {.output = "output", .at = normalised(arguments, scale_of), .diagnose = diagnose}};
}

PMPP_VECTORISED void normalise(float* __restrict state, const float* update, const float* gain,
                               float* __restrict output, std::size_t width) {
  float squares = 0;
#pragma omp simd reduction(+ : squares)
  for (std::size_t i = 0; i < width; ++i) {
    state[i] += update[i];
    squares += state[i] * state[i];
  }
  const float scale = 1 / std::sqrt(squares / width + epsilon);
  for (std::size_t i = 0; i < width; ++i) output[i] = state[i] * scale * gain[i];
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto state = arguments.output<float>("state");
  const auto update = arguments.input<float>("update");
  const auto gain = arguments.input<float>("gain");
  const auto output = arguments.output<float>("output");
  const std::size_t width = gain.size();
  cpu.for_range(state.size() / width, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin * width; at < end * width; at += width)
      normalise(&state[at], &update[at], gain.data(), &output[at], width);
  });
}

const RegisteredProblem problem({"rmsnorm", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
