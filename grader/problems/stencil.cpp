// One sweep of a seven-point stencil over a volume in which x runs fastest. Its faces are copied.
#include <array>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"width", Type::i32, Role::scalar},
                         {"height", Type::i32, Role::scalar},
                         {"depth", Type::i32, Role::scalar},
                         {"w0", Type::f32, Role::scalar},
                         {"wx", Type::f32, Role::scalar},
                         {"wy", Type::f32, Role::scalar},
                         {"wz", Type::f32, Role::scalar}},
          .sizes = {{"width", 1, 512}, {"height", 1, 512}, {"depth", 1, 512}},
          .golden = {{4, 3, 3}},
          .small = {{{1, 1, 1}},
                    {{5, 4, 2}},
                    {{3, 3, 3}},
                    {{8, 8, 8}},
                    {{35, 5, 4}},
                    {{5, 19, 7}},
                    {{4, 5, 19}},
                    {{13, 11, 9}}},
          .counted = {{32, 24, 24}},
          .medium = {{{509, 3, 4}}, {{4, 509, 3}}, {{3, 4, 509}}, {{67, 35, 21}}},
          .large = {{{72, 64, 80}}, {{160, 128, 120}}, {{259, 257, 261}}, {{512, 512, 256}}}};
}

Work work(const Shape& shape) {
  const double points = shape.sizes[0] * shape.sizes[1] * shape.sizes[2];
  return {.bytes = 8 * points, .flops = 10 * points};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  const int depth = shape.sizes[2];
  arguments.random<float>("input", {depth, height, width}, &Random::signed_real);
  arguments.output("output", {depth, height, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
  arguments.scalar("depth", depth);
  // A stable step of the heat equation, with weights far enough apart to tell the axes from each
  // other.
  Random& random = arguments.generator();
  const float wx = random.real(0.04, 0.06);
  const float wy = random.real(0.09, 0.11);
  const float wz = random.real(0.14, 0.16);
  arguments.scalar("w0", 1 - 2 * (wx + wy + wz));
  arguments.scalar("wx", wx);
  arguments.scalar("wy", wy);
  arguments.scalar("wz", wz);
}

struct Sweep {
  explicit Sweep(const Arguments& arguments)
      : input(arguments.input<float>("input")),
        width(arguments.scalar<int>("width")),
        height(arguments.scalar<int>("height")),
        depth(arguments.scalar<int>("depth")),
        centre(arguments.scalar<float>("w0")),
        weights{arguments.scalar<float>("wx"), arguments.scalar<float>("wy"),
                arguments.scalar<float>("wz")} {}

  bool is_inner_row(std::size_t row) const {
    return is_inner(row % height, height) && is_inner(row / height, depth);
  }
  bool is_inner_point(std::size_t i) const {
    return is_inner(i % width, width) && is_inner_row(i / width);
  }
  static bool is_inner(std::size_t at, std::size_t size) { return at > 0 && at + 1 < size; }

  std::size_t stride(std::size_t axis) const {
    return std::array<std::size_t, 3>{1, width, width * height}[axis];
  }

  Expected at(std::size_t i) const {
    if (!is_inner_point(i)) return {input[i]};
    double sum = double{centre} * input[i];
    for (std::size_t axis = 0; axis < weights.size(); ++axis)
      sum += weights[axis] * (double{input[i - stride(axis)]} + input[i + stride(axis)]);
    // No input exceeds 1 and the weights add up to 1. Twice that suits a sum of differences too.
    return {sum, sum_tolerance(7, 2)};
  }

  std::span<const float> input;
  std::size_t width;
  std::size_t height;
  std::size_t depth;
  float centre;
  std::array<float, 3> weights;
};

bool is_right(const WrongResults& wrong, std::size_t i, double change = 0) {
  return std::abs(wrong.actual[i] - wrong.expected[i].value - change) <=
         wrong.expected[i].tolerance;
}

// Whether each wrong point lacks exactly the term of a neighbour along this axis, or of both.
bool lacks_neighbours(const Sweep& sweep, const WrongResults& wrong, std::size_t axis) {
  return wrong.follow([&](std::size_t i) {
    const double right = wrong.expected[i].value;
    if (!sweep.is_inner_point(i)) return right;
    const double before = double{sweep.weights[axis]} * sweep.input[i - sweep.stride(axis)];
    const double after = double{sweep.weights[axis]} * sweep.input[i + sweep.stride(axis)];
    for (const double lost : {before, after, before + after}) {
      if (is_right(wrong, i, -lost)) return right - lost;
    }
    return right;
  });
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Sweep sweep(wrong.arguments);
  // A handful of inner points would fit many stories.
  if (std::min({sweep.width, sweep.height, sweep.depth}) < 4) return std::nullopt;
  Sweep mixed = sweep;
  while (std::ranges::next_permutation(mixed.weights).found) {
    if (wrong.follow([&](std::size_t i) { return mixed.at(i).value; })) {
      return Mistake{"axes-mixed",
                     "The right neighbours are added, but with the weights of other axes. How far "
                     "apart in memory are neighbours along x, along y and along z?"};
    }
  }
  for (std::size_t axis = 0; axis < sweep.weights.size(); ++axis) {
    if (!lacks_neighbours(sweep, wrong, axis)) continue;
    return Mistake{"neighbour-missing",
                   std::string("Every wrong point lacks the term of a neighbour along ") +
                       "xyz"[axis] +
                       ". If only some points are wrong, are they the first or last of a tile, or "
                       "of a thread's stretch?"};
  }
  for (std::size_t i = 0; i < wrong.actual.size(); ++i) {
    if (is_right(wrong, i) != sweep.is_inner_point(i)) return std::nullopt;
  }
  return Mistake{"faces-not-copied",
                 "Every inner point is right, and no point on the six faces. What must those hold, "
                 "and which thread writes them?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [sweep = Sweep(arguments)](std::size_t i) { return sweep.at(i); };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void sweep_row(const Sweep& sweep, std::size_t first, float* __restrict output) {
  const float* input = sweep.input.data();
  const std::size_t width = sweep.width;
  const std::size_t plane = width * sweep.height;
  const float w0 = sweep.centre;
  const auto [wx, wy, wz] = sweep.weights;
  for (std::size_t i = first + 1; i + 1 < first + width; ++i) {
    output[i] = w0 * input[i] + wx * (input[i - 1] + input[i + 1]) +
                wy * (input[i - width] + input[i + width]) +
                wz * (input[i - plane] + input[i + plane]);
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Sweep sweep(arguments);
  const auto output = arguments.output<float>("output");
  cpu.for_range(sweep.height * sweep.depth, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::size_t first = row * sweep.width;
      std::copy_n(&sweep.input[first], sweep.width, &output[first]);
      if (sweep.is_inner_row(row)) sweep_row(sweep, first, output.data());
    }
  });
}

const RegisteredProblem problem({"stencil", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
