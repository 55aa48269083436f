// `steps` times, each cell of a plate becomes the mean of itself and its four neighbours. The plate
// wraps around in both directions.
#include <memory>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

// Exercises share the rows out among up to four ranks, each of which gets at least two.
Description describe() {
  return {.parameters = {{"slab", Type::f32, Role::input},
                         {"result", Type::f32, Role::output},
                         {"rows", Type::i32, Role::scalar},
                         {"width", Type::i32, Role::scalar},
                         {"steps", Type::i32, Role::scalar}},
          .sizes = {{"height", 8, 4096}, {"width", 1, 8192}, {"steps", 1, 10}},
          .golden = {{9, 4, 1}},
          .small = {{{8, 1, 2}}, {{8, 5, 2}}, {{13, 33, 3}}, {{10, 259, 2}}, {{101, 7, 4}}},
          .counted = {{256, 24, 4}},
          .medium = {{{131, 300, 3}}},
          .large = {{{515, 513, 4}}, {{1021, 1030, 7}}, {{2050, 2049, 10}}, {{4096, 8192, 10}}}};
}

Work work(const Shape& shape) {
  const double updates = static_cast<double>(shape.sizes[0]) * shape.sizes[1] * shape.sizes[2];
  return {.bytes = 8.0 * shape.sizes[0] * shape.sizes[1], .flops = 5 * updates};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int height = shape.sizes[0];
  const int width = shape.sizes[1];
  arguments.random<float>("slab", {height, width},
                          [](Random& random) { return random.real(10, 100); });
  arguments.output("result", {height, width});
  arguments.scalar("rows", height);
  arguments.scalar("width", width);
  arguments.scalar("steps", static_cast<int>(shape.sizes[2]));
}

template <class Real>
[[gnu::always_inline]] inline void step_rows(const Real* from, Real* to, std::size_t height,
                                             std::size_t width, std::size_t begin,
                                             std::size_t end) {
  for (std::size_t y = begin; y < end; ++y) {
    const Real* above = from + (y + height - 1) % height * width;
    const Real* below = from + (y + 1) % height * width;
    const Real* row = from + y * width;
    const auto update = [&](std::size_t x, std::size_t left, std::size_t right) {
      to[y * width + x] = Real(0.2) * (row[x] + above[x] + below[x] + row[left] + row[right]);
    };
    for (std::size_t x = 1; x + 1 < width; ++x) update(x, x - 1, x + 1);
    update(0, width - 1, 1 % width);
    update(width - 1, (2 * width - 2) % width, 0);
  }
}

std::vector<double> diffuse(std::vector<double> plate, std::size_t width, int steps) {
  std::vector<double> next(plate.size());
  const std::size_t height = plate.size() / width;
  for (int step = 0; step < steps; ++step) {
    step_rows(plate.data(), next.data(), height, width, 0, height);
    plate.swap(next);
  }
  return plate;
}

// Nothing further than `steps` away reaches a cell, so the square around it is enough.
double diffuse_one(std::span<const float> plate, std::size_t width, int steps, std::size_t cell) {
  const std::size_t height = plate.size() / width;
  const std::size_t side = 2 * steps + 1;
  std::vector<double> square(side * side);
  for (std::size_t i = 0; i < square.size(); ++i) {
    const std::size_t y = (cell / width + (height - 1) * steps + i / side) % height;
    square[i] = plate[y * width + (cell + (width - 1) * steps + i % side) % width];
  }
  return diffuse(std::move(square), side, steps)[side * side / 2];
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const std::size_t width = wrong.arguments.scalar<int>("width");
  const std::size_t height = wrong.actual.size() / width;
  const std::size_t steps = wrong.arguments.scalar<int>("steps");
  std::size_t wrong_rows = 0;
  for (std::size_t y = 0; y < height; ++y) {
    bool is_right = true;
    for (std::size_t i = y * width; i < (y + 1) * width; ++i) {
      is_right &=
          std::abs(wrong.actual[i] - wrong.expected[i].value) <= wrong.expected[i].tolerance;
    }
    wrong_rows += is_right ? 0 : 1;
  }
  // What is wrong at the two edges of three slabs spreads by one row a step.
  if (wrong_rows == height || wrong_rows > 6 * steps) return std::nullopt;
  return Mistake{"bad-halo",
                 "Only a few bands of rows are wrong, as when the halos are. Before every step, "
                 "`above` must hold the current last row of the rank above, and `below` the "
                 "current first row of the rank below. Rows here count through the whole plate."};
}

// A step rounds seven times at most, and passes on no more than the error that it was given.
std::vector<Answer> answers(const Arguments& arguments) {
  const auto plate = arguments.input<float>("slab");
  const std::size_t width = arguments.scalar<int>("width");
  const int steps = arguments.scalar<int>("steps");
  auto whole = std::make_shared<std::vector<double>>();
  if (plate.size() <= 1 << 17) *whole = diffuse({plate.begin(), plate.end()}, width, steps);
  return {{.output = "result",
           .at =
               [=](std::size_t i) {
                 return Expected{whole->empty() ? diffuse_one(plate, width, steps, i) : (*whole)[i],
                                 0x1p-24 * 100 * 7 * steps};
               },
           .diagnose = diagnose}};
}

PMPP_VECTORISED void step_on_cpu(const float* from, float* to, std::size_t height,
                                 std::size_t width, std::size_t begin, std::size_t end) {
  step_rows(from, to, height, width, begin, end);
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto result = arguments.output<float>("result");
  const std::size_t height = arguments.scalar<int>("rows");
  const std::size_t width = arguments.scalar<int>("width");
  // Not cleared: a run that is cut short would be charged for all of that, many times over.
  const std::unique_ptr<float[]> spare(new float[result.size()]);
  const float* from = arguments.input<float>("slab").data();
  for (int left = arguments.scalar<int>("steps"); left > 0; --left) {
    float* to = left % 2 == 1 ? result.data() : spare.get();
    cpu.for_range(height, [&](std::size_t begin, std::size_t end) {
      step_on_cpu(from, to, height, width, begin, end);
    });
    from = to;
  }
}

const RegisteredProblem problem({"diffusion", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
