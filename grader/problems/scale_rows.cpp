// output[row][column] = matrix[row][column] * factors[row], for row-major matrices.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"matrix", Type::f32, Role::input},
                         {"factors", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"rows", Type::i32, Role::scalar},
                         {"columns", Type::i32, Role::scalar}},
          .sizes = {{"rows", 1, 8192}, {"columns", 1, 8192}},
          .golden = {{3, 4}},
          .small = {{{1, 1}}, {{1, 3}}, {{3, 1}}, {{21, 21}}, {{32, 32}}, {{19, 67}}, {{67, 33}}},
          .counted = {{64, 256}},
          .medium = {{{3, 8191}}, {{8191, 3}}, {{301, 523}}},
          .large = {{{1024, 1024}}, {{2048, 2560}}, {{4099, 4097}}, {{8192, 8192}}}};
}

Work work(const Shape& shape) {
  const double elements = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 8 * elements + 4.0 * shape.sizes[0], .flops = elements};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int rows = shape.sizes[0];
  const int columns = shape.sizes[1];
  arguments.random<float>("matrix", {rows, columns}, &Random::signed_real);
  arguments.random<float>("factors", {rows}, [](Random& random) { return random.real(2, 9); });
  arguments.output("output", {rows, columns});
  arguments.scalar("rows", rows);
  arguments.scalar("columns", columns);
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto matrix = wrong.arguments.input<float>("matrix");
  const auto factors = wrong.arguments.input<float>("factors");
  const std::size_t columns = wrong.arguments.scalar<int>("columns");
  if (columns > factors.size() ||
      !wrong.follow([&](std::size_t i) { return matrix[i] * factors[i % columns]; })) {
    return std::nullopt;
  }
  return Mistake{"factor-by-column",
                 "Each element got the factor with its column's number. The factors belong to the "
                 "rows."};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto matrix = arguments.input<float>("matrix");
  const auto factors = arguments.input<float>("factors");
  const std::size_t columns = arguments.scalar<int>("columns");
  const auto at = [=](std::size_t i) {
    const double product = double{matrix[i]} * factors[i / columns];
    return Expected{product, sum_tolerance(1, std::abs(product))};
  };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void scale(const float* row, float factor, float* __restrict output,
                           std::size_t columns) {
  for (std::size_t i = 0; i < columns; ++i) output[i] = row[i] * factor;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto matrix = arguments.input<float>("matrix");
  const auto factors = arguments.input<float>("factors");
  const auto output = arguments.output<float>("output");
  const std::size_t columns = arguments.scalar<int>("columns");
  cpu.for_range(factors.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      scale(&matrix[row * columns], factors[row], &output[row * columns], columns);
  });
}

const RegisteredProblem problem({"scale-rows", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
