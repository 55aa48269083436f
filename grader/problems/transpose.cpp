// output[column][row] = input[row][column], for row-major matrices.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"rows", Type::i32, Role::scalar},
                         {"columns", Type::i32, Role::scalar}},
          .sizes = {{"rows", 1, 8192}, {"columns", 1, 8192}},
          .golden = {{3, 4}},
          .small = {{{1, 1}},
                    {{1, 3}},
                    {{3, 1}},
                    {{21, 21}},
                    {{32, 32}},
                    {{31, 33}},
                    {{64, 64}},
                    {{19, 67}},
                    {{67, 19}},
                    {{127, 9}},
                    {{65, 70}}},
          .counted = {{128, 192}},
          .medium = {{{3, 2053}}, {{2053, 3}}, {{301, 389}}},
          .large = {{{1024, 768}}, {{2048, 2560}}, {{4099, 4097}}, {{8192, 8192}}}};
}

Work work(const Shape& shape) {
  return {.bytes = 8.0 * shape.sizes[0] * shape.sizes[1]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int rows = shape.sizes[0];
  const int columns = shape.sizes[1];
  arguments.random<float>("input", {rows, columns}, &Random::signed_real);
  arguments.output("output", {columns, rows});
  arguments.scalar("rows", rows);
  arguments.scalar("columns", columns);
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto input = wrong.arguments.input<float>("input");
  const std::size_t rows = wrong.arguments.scalar<int>("rows");
  const std::size_t columns = wrong.arguments.scalar<int>("columns");
  if (wrong.follow([&](std::size_t i) { return input[i]; })) {
    return Mistake{"plain-copy",
                   "output is a plain copy of input. Are rows and columns exchanged twice, or not "
                   "at all?"};
  }
  for (const std::size_t tile : {8, 16, 32, 64}) {
    const auto unturned = [&](std::size_t i) -> double {
      const std::size_t x = i % rows;
      const std::size_t y = i / rows;
      const std::size_t row = x - x % tile + y % tile;
      const std::size_t column = y - y % tile + x % tile;
      return row < rows && column < columns ? input[row * columns + column] : NAN;
    };
    if (wrong.follow(unturned)) {
      return Mistake{"tiles-not-turned",
                     "Each tile has moved to the right place, but inside it rows are still rows. "
                     "Which element of the tile must a thread take out?"};
    }
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto input = arguments.input<float>("input");
  const std::size_t rows = arguments.scalar<int>("rows");
  const std::size_t columns = arguments.scalar<int>("columns");
  const auto at = [=](std::size_t i) { return Expected{input[i % rows * columns + i / rows]}; };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto input = arguments.input<float>("input");
  const auto output = arguments.output<float>("output");
  const std::size_t rows = arguments.scalar<int>("rows");
  const std::size_t columns = arguments.scalar<int>("columns");
  // A cache line each way. The copy keeps rows that share a cache set from evicting each other.
  constexpr std::size_t side = 16;
  cpu.for_range((rows + side - 1) / side, [&](std::size_t begin, std::size_t end) {
    float tile[side][side];
    for (std::size_t top = begin * side; top < end * side; top += side) {
      const std::size_t height = std::min(side, rows - top);
      for (std::size_t left = 0; left < columns; left += side) {
        const std::size_t width = std::min(side, columns - left);
        for (std::size_t y = 0; y < height; ++y) {
          for (std::size_t x = 0; x < width; ++x)
            tile[x][y] = input[(top + y) * columns + left + x];
        }
        for (std::size_t x = 0; x < width; ++x)
          std::copy_n(tile[x], height, &output[(left + x) * rows + top]);
      }
    }
  });
}

const RegisteredProblem problem({"transpose", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
