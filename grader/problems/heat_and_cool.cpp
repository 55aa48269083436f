// Temperatures after some steps, in which even elements are heated and odd ones cool down.
#include <array>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"before", Type::f32, Role::input},
                         {"after", Type::f32, Role::output},
                         {"n", Type::i32, Role::scalar},
                         {"steps", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 25}, {"steps", 1, 256}},
          .golden = {{6, 2}},
          .small = {{{1, 1}},
                    {{2, 5}},
                    {{3, 256}},
                    {{33, 7}},
                    {{64, 4}},
                    {{65, 3}},
                    {{255, 9}},
                    {{257, 2}},
                    {{1024, 5}},
                    {{2051, 3}}},
          .counted = {{4096, 128}},
          .medium = {{{20'011, 67}}},
          .large = {{{(1 << 17) + 1, 256}},
                    {{(1 << 20) - 1, 256}},
                    {{(1 << 22) + 33, 256}},
                    {{1 << 25, 256}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 8 * n, .flops = 3 * n * shape.sizes[1]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  arguments.random<float>("before", {n}, [](Random& random) { return random.real(20, 80); });
  arguments.output("after", {n});
  arguments.scalar("n", n);
  arguments.scalar<int>("steps", shape.sizes[1]);
}

template <class Real>
Real heated(Real t) {
  return t + Real(0.01) * (100 - t);
}

template <class Real>
Real cooled(Real t) {
  return t - Real(0.0002) * t * t;
}

double simulate(double t, int steps, bool is_heated) {
  for (int step = 0; step < steps; ++step) t = is_heated ? heated(t) : cooled(t);
  return t;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto before = wrong.arguments.input<float>("before");
  const int steps = wrong.arguments.scalar<int>("steps");
  const auto got_other_treatment = [&](std::size_t i) {
    const double other = simulate(before[i], steps, i % 2 == 1);
    return std::abs(wrong.actual[i] - other) < 1e-2 ? other : wrong.expected[i].value;
  };
  if (!wrong.follow(got_other_treatment)) return std::nullopt;
  return Mistake{"wrong-branch",
                 "The wrong elements were cooled in place of heated, or the reverse. That depends "
                 "on the element's index, whichever thread takes it. What does your branch test?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto before = arguments.input<float>("before");
  const int steps = arguments.scalar<int>("steps");
  const auto at = [=](std::size_t i) {
    const double after = simulate(before[i], steps, i % 2 == 0);
    // Both steps shrink earlier errors, so each adds no more than its own roundings.
    return Expected{after, 0x1p-24 * after * (8 + 3 * steps)};
  };
  return {{.output = "after", .at = at, .diagnose = diagnose}};
}

constexpr std::size_t batch = 128;

// Even and odd elements are kept apart, as vector lanes dislike branches just as warps do.
PMPP_VECTORISED void simulate_batch(const float* before, float* after, std::size_t count,
                                    int steps) {
  std::array<std::array<float, batch / 2>, 2> halves{};
  for (std::size_t i = 0; i < count; ++i) halves[i % 2][i / 2] = before[i];
  for (int step = 0; step < steps; ++step) {
    for (float& t : halves[0]) t = heated(t);
    for (float& t : halves[1]) t = cooled(t);
  }
  for (std::size_t i = 0; i < count; ++i) after[i] = halves[i % 2][i / 2];
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto before = arguments.input<float>("before");
  const auto after = arguments.output<float>("after");
  const int steps = arguments.scalar<int>("steps");
  cpu.for_range((after.size() + batch - 1) / batch, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin * batch; first < end * batch; first += batch)
      simulate_batch(&before[first], &after[first], std::min(batch, after.size() - first), steps);
  });
}

const RegisteredProblem problem({"heat-and-cool", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
