// table[row][column] = 1 / ((1 - p) + p / s), with p = parallel[row] and s = speedups[column].
#include <array>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

// The table in the lesson.
constexpr std::array<float, 3> golden_parallel = {0.3F, 0.9F, 0.99F};
constexpr std::array<float, 4> golden_speedups = {2, 10, 100, 1000};

Description describe() {
  return {.parameters = {{"parallel", Type::f32, Role::input},
                         {"speedups", Type::f32, Role::input},
                         {"table", Type::f32, Role::output},
                         {"rows", Type::i32, Role::scalar},
                         {"columns", Type::i32, Role::scalar}},
          .sizes = {{"rows", 1, 65536}, {"columns", 1, 1024}},
          .golden = {{golden_parallel.size(), golden_speedups.size()}},
          .small = {{{13, 1}}, {{5, 5}}, {{21, 21}}, {{33, 31}}, {{1, 1024}}, {{7, 257}}},
          .counted = {{40, 100}},
          .medium = {{{1031, 97}}},
          .large = {{{2048, 1024}}, {{16411, 1023}}, {{65536, 1024}}}};
}

Work work(const Shape& shape) {
  const double rows = shape.sizes[0];
  const double columns = shape.sizes[1];
  return {.bytes = 4 * (rows + columns + rows * columns), .flops = 3 * rows * columns};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int rows = shape.sizes[0];
  const int columns = shape.sizes[1];
  if (shape.sizes == describe().golden.sizes) {
    std::ranges::copy(golden_parallel, arguments.fixed<float>("parallel", {rows}).begin());
    std::ranges::copy(golden_speedups, arguments.fixed<float>("speedups", {columns}).begin());
  } else {
    arguments.random<float>("parallel", {rows},
                            [](Random& random) { return random.real(0.05, 0.99); });
    arguments.random<float>("speedups", {columns},
                            [](Random& random) { return std::pow(10.0, random.real(0.2, 3)); });
  }
  arguments.output("table", {rows, columns});
  arguments.scalar("rows", rows);
  arguments.scalar("columns", columns);
}

double new_time(double parallel, double speedup) {
  return (1 - parallel) + parallel / speedup;
}

// `formula(p, s)` as a function of the table's flat index.
template <class Formula>
auto tabulated(const Arguments& arguments, Formula formula) {
  const auto parallel = arguments.input<float>("parallel");
  const auto speedups = arguments.input<float>("speedups");
  return [=](std::size_t i) {
    return formula(parallel[i / speedups.size()], speedups[i % speedups.size()]);
  };
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto follows = [&](double (*formula)(double, double)) {
    return wrong.follow(tabulated(wrong.arguments, formula));
  };
  if (follows(new_time)) {
    return Mistake{"time-for-speedup",
                   "Your entries are below 1: they are the new running time, as a share of the "
                   "old one. A program that takes half the time has which speedup?"};
  }
  if (follows([](double p, double s) { return 1 / new_time(1 - p, s); })) {
    return Mistake{"serial-part-sped-up",
                   "You sped up the serial part and left the parallel part alone. Which of p and "
                   "1 - p gets faster?"};
  }
  if (follows([](double p, double s) { return 1 / (1 - p) + p / s; })) {
    return Mistake{"missing-brackets",
                   "Your entries are 1 / (1 - p), plus p / s. The division by the new time must "
                   "take in both of its parts."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = tabulated(arguments, [](double p, double s) {
    const double overall = 1 / new_time(p, s);
    // Written as 1 - p * (1 - 1 / s), the new time is off by roundings of 1, however small it is.
    return Expected{overall, 0x1p-24 * overall * (12 + 4 * overall)};
  });
  return {{.output = "table", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void fill_row(float p, const float* speedups, float* row, std::size_t columns) {
  for (std::size_t i = 0; i < columns; ++i) row[i] = 1 / ((1 - p) + p / speedups[i]);
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto parallel = arguments.input<float>("parallel");
  const auto speedups = arguments.input<float>("speedups");
  const auto table = arguments.output<float>("table");
  cpu.for_range(parallel.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      fill_row(parallel[row], speedups.data(), &table[row * speedups.size()], speedups.size());
  });
}

const RegisteredProblem problem({"amdahl-table", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
