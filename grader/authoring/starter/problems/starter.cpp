// output[i] = factor * input[i]
//
// pmpp builds this file when it is first needed, and again after each change. Its header, and
// pmpp's own problems as examples, are in share/pmpp/grader/problems. After changing the parameters
// or the data, run `pmpp course record` to write the golden files again.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

// The parameters of `solve`, the sizes that a lesson promises, and the cases to try.
Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"factor", Type::f32, Role::scalar},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{8}},
          .small = {{{1}}, {{3}}, {{255}}, {{256}}, {{257}}, {{1000}}, {{2053}}},
          .counted = {{1 << 14}},
          .medium = {{{100'003}}, {{(1 << 20) + 1}}},
          .large = {{{(1 << 22) - 1}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

// The least that any solution must move and compute.
Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 8 * n, .flops = n};
}

// Every argument of one case. Keep values away from 0 and 1, where mistakes change nothing.
void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  arguments.random<float>("input", {n}, [](Random& random) { return random.signed_real(); });
  arguments.output("output", {n});
  arguments.scalar("factor", arguments.generator().real(2, 9));
  arguments.scalar("n", n);
}

// Each element of each output in double precision, and how far an answer may be from it.
std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<float>("input");
  const double factor = arguments.scalar<float>("factor");
  const auto at = [=](std::size_t i) {
    const double value = factor * input[i];
    return Expected{value, sum_tolerance(1, std::abs(value))};
  };
  return {{.output = "output", .at = at}};
}

PMPP_VECTORISED void scale(const float* input, float* output, float factor, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) output[i] = factor * input[i];
}

// The CPU program that a student's speedup is measured against.
void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto input = arguments.input<float>("input");
  const auto output = arguments.output<float>("output");
  const auto factor = arguments.scalar<float>("factor");
  cpu.for_range(output.size(), [&](std::size_t begin, std::size_t end) {
    scale(&input[begin], &output[begin], factor, end - begin);
  });
}

const RegisteredProblem problem({"starter", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
