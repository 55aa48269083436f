// c[i] = a[i] + b[i]
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"a", Type::f32, Role::input},
                         {"b", Type::f32, Role::input},
                         {"c", Type::f32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{8}},
          .small = {{{1}}, {{2}}, {{3}}, {{255}}, {{256}}, {{257}}, {{1000}}, {{1024}}, {{2053}}},
          .counted = {{1 << 14}},
          .medium = {{{100'003}}, {{(1 << 20) + 1}}},
          .large = {{{(1 << 22) - 1}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 12 * n, .flops = n};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  arguments.random<float>("a", {n}, [](Random& random) { return random.real(1, 10); });
  arguments.random<float>("b", {n}, [](Random& random) { return random.real(-100, -20); });
  arguments.output("c", {n});
  arguments.scalar("n", n);
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto a = arguments.input<float>("a");
  const auto b = arguments.input<float>("b");
  return {{"c", [=](std::size_t i) {
             return Expected{double{a[i]} + b[i],
                             sum_tolerance(2, std::abs(a[i]) + std::abs(b[i]))};
           }}};
}

PMPP_VECTORISED void add(const float* a, const float* b, float* c, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) c[i] = a[i] + b[i];
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto a = arguments.input<float>("a");
  const auto b = arguments.input<float>("b");
  const auto c = arguments.output<float>("c");
  cpu.for_range(c.size(), [&](std::size_t begin, std::size_t end) {
    add(&a[begin], &b[begin], &c[begin], end - begin);
  });
}

const RegisteredProblem problem({"vector-add", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
