// Each row of output is the softmax of that row of input.
#include "grader/problems/row_cache.hpp"
#include "grader/problems/softmax_parts.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"rows", Type::i32, Role::scalar},
                         {"columns", Type::i32, Role::scalar}},
          .sizes = {{"rows", 1, 16384}, {"columns", 1, 32768}},
          .golden = {{2, 4}},
          .small = {{{1, 1}},
                    {{3, 2}},
                    {{5, 32}},
                    {{33, 31}},
                    {{2, 257}},
                    {{3, 1031}},
                    {{4, 300}, "scores far apart"},
                    {{7, 67}, "huge scores"},
                    {{7, 67}, "very negative scores"}},
          .counted = {{32, 1024}},
          .medium = {{{2, 32749}}, {{2053, 5}}, {{131, 1021}}},
          .large = {{{1024, 1024}}, {{16381, 509}}, {{8192, 4096}}}};
}

Work work(const Shape& shape) {
  const double count = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 8 * count, .flops = 4 * count};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int rows = shape.sizes[0];
  const int columns = shape.sizes[1];
  const double middle = shape.variant == "huge scores"            ? 100
                        : shape.variant == "very negative scores" ? -116
                                                                  : 0;
  const double spread = shape.variant == "scores far apart" ? 120 : 4;
  arguments.random<float>("input", {rows, columns}, [=](Random& random) {
    return random.real(middle - spread, middle + spread);
  });
  arguments.output("output", {rows, columns});
  arguments.scalar("rows", rows);
  arguments.scalar("columns", columns);
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  if (std::optional<Mistake> mistake = diagnose_exponent_range(wrong)) return mistake;
  const std::size_t columns = wrong.arguments.scalar<int>("columns");
  bool is_off = false;
  for (std::size_t first = 0; first < wrong.actual.size(); first += columns) {
    double sum = 0;
    for (const double share : wrong.actual.subspan(first, columns)) sum += share;
    if (!std::isfinite(sum) || sum <= 0) return std::nullopt;
    is_off |= std::abs(sum - 1) > 0.02;
  }
  if (!is_off) return std::nullopt;
  return Mistake{"rows-not-normalised",
                 "Some rows do not add up to 1, so look at what they are divided by. Does that sum "
                 "include every score, and is it corrected whenever the maximum grows?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<float>("input");
  const std::size_t columns = arguments.scalar<int>("columns");
  const auto log_of_sum = once_per_row(input.size() / columns, [=](std::size_t row) {
    const auto scores = input.subspan(row * columns, columns);
    double sum = 0;  // a double holds e^120 with ease
    for (const double score : scores) sum += std::exp(score);
    return std::log(sum);
  });
  // The fast exponential of a score near 100 is this far out, and may flush tiny results to 0.
  const double relative = 4e-5 + sum_tolerance(columns, 1);
  const auto at = [=](std::size_t i) {
    const double share = std::exp(input[i] - log_of_sum(i / columns));
    return Expected{share, relative * share + 1e-37};
  };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto input = arguments.input<float>("input");
  const auto output = arguments.output<float>("output");
  const std::size_t columns = arguments.scalar<int>("columns");
  cpu.for_range(input.size() / columns, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      std::copy_n(&input[row * columns], columns, &output[row * columns]);
      softmax_on_cpu(&output[row * columns], columns);
    }
  });
}

const RegisteredProblem problem({"softmax", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
