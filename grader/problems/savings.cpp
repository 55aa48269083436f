// balance[i] = what a deposit of 1 a day has become after `days` days, at a daily growth of
// growth[i]
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

// The days of the large cases make the kernel take about as long as a copy, on most machines.
Description describe() {
  return {.parameters = {{"growth", Type::f32, Role::input},
                         {"balance", Type::f32, Role::output},
                         {"n", Type::i32, Role::scalar},
                         {"days", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 25}, {"days", 2, 2048}},
          .golden = {{8, 3}},
          .small = {{{1, 2}}, {{3, 5}}, {{17, 4}}, {{257, 7}}, {{1024, 3}}, {{2053, 2}}},
          .counted = {{1 << 15, 4}},
          .medium = {{{100'003, 9}}, {{(1 << 18) + 1, 2}}},
          .large = {{{(1 << 19) + 5, 16}},
                    {{(1 << 20) - 1, 64}},
                    {{(1 << 21) + 3, 256}},
                    {{(1 << 22) + 1, 1024}},
                    {{(1 << 24) + 3, 2048}},
                    {{1 << 25, 2048}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 8 * n, .flops = 2 * n * shape.sizes[1]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  const int days = shape.sizes[1];
  // Balances differ widely however few the days, and stay small however many.
  arguments.random<float>("growth", {n},
                          [=](Random& random) { return 1 + random.real(0.5, 4) / days; });
  arguments.output("balance", {n});
  arguments.scalar("n", n);
  arguments.scalar("days", days);
}

// Each day rounds twice at most, and all terms are positive.
std::vector<Answer> answers(const Arguments& arguments) {
  const auto growth = arguments.input<float>("growth");
  const int days = arguments.scalar<int>("days");
  return {{"balance", [=](std::size_t i) {
             const double balance = (std::pow(double{growth[i]}, days) - 1) / (growth[i] - 1.0);
             return Expected{balance, 0x1p-24 * (2 * days + 4) * balance};
           }}};
}

PMPP_VECTORISED void save(const float* growth, float* balance, std::size_t n, int days) {
  constexpr std::size_t batch = 512;
  for (std::size_t first = 0; first < n; first += batch) {
    const std::size_t end = std::min(first + batch, n);
    for (int day = 0; day < days; ++day) {
      for (std::size_t i = first; i < end; ++i) balance[i] = balance[i] * growth[i] + 1;
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto growth = arguments.input<float>("growth");
  const auto balance = arguments.output<float>("balance");
  const int days = arguments.scalar<int>("days");
  cpu.for_range(balance.size(), [&](std::size_t begin, std::size_t end) {
    std::fill_n(&balance[begin], end - begin, 0);
    save(&growth[begin], &balance[begin], end - begin, days);
  });
}

const RegisteredProblem problem({"savings", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
