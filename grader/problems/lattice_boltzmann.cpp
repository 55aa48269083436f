// One step of a D2Q9 lattice Boltzmann fluid on a grid that wraps round: stream, with bounce-back
// at solid cells, then collide. Each direction is a row-major plane of its own.
#include <array>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

constexpr int directions = 9;
constexpr int step_x[directions] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constexpr int step_y[directions] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constexpr int opposite[directions] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constexpr int weight_in_36ths[directions] = {16, 4, 4, 4, 4, 1, 1, 1, 1};

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"solid", Type::u8, Role::input},
                         {"output", Type::f32, Role::output},
                         {"width", Type::i32, Role::scalar},
                         {"height", Type::i32, Role::scalar},
                         {"omega", Type::f32, Role::scalar}},
          .sizes = {{"width", 1, 4096}, {"height", 1, 4096}},
          .golden = {{4, 3}},
          .small = {{{1, 1}, "no walls"},
                    {{1, 5}},
                    {{5, 2}},
                    {{7, 7}, "no walls"},
                    {{16, 16}},
                    {{35, 9}},
                    {{9, 35}}},
          .counted = {{64, 32}},
          .medium = {{{1031, 3}}, {{3, 523}}, {{131, 97}}},
          .large = {{{320, 256}}, {{768, 640}}, {{1543, 1277}}, {{4096, 2048}}}};
}

Work work(const Shape& shape) {
  const double cells = shape.sizes[0] * shape.sizes[1];
  return {.bytes = (8 * directions + 1) * cells, .flops = 90 * cells};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  const bool has_walls = shape.variant != "no walls";
  // Far from equilibrium, so that every term of the collision shows.
  arguments.random<float>("input", {directions, height, width},
                          [](Random& random) { return random.real(0.02, 0.2); });
  arguments.random<std::uint8_t>("solid", {height, width}, [=](Random& random) {
    return has_walls && random.integer(0, 7) == 0;
  });
  arguments.output("output", {directions, height, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
  arguments.scalar("omega", arguments.generator().real(1.2, 1.8));
}

template <class Real>
using Cell = std::array<Real, directions>;

struct Lattice {
  explicit Lattice(const Arguments& arguments)
      : input(arguments.input<float>("input")),
        solid(arguments.input<std::uint8_t>("solid")),
        width(arguments.scalar<int>("width")),
        height(arguments.scalar<int>("height")),
        omega(arguments.scalar<float>("omega")) {}

  static int wrap(int at, int size) {
    if (at < 0) return size - 1;
    return at == size ? 0 : at;
  }

  float arriving(int q, int x, int y) const {
    const int from = wrap(y - way * step_y[q], height) * width + wrap(x - way * step_x[q], width);
    const bool bounced = bounces && solid[from] != 0;
    return input[bounced ? opposite[q] * solid.size() + y * width + x : q * solid.size() + from];
  }

  template <class Real>
  Cell<Real> next(int x, int y) const {
    Cell<Real> f;
    if (solid[y * width + x] != 0) {
      for (int q = 0; q < directions; ++q) f[q] = input[q * solid.size() + y * width + x];
      return f;
    }
    Real density = 0;
    Real ux = 0;
    Real uy = 0;
#pragma GCC unroll 9
    for (int q = 0; q < directions; ++q) {
      f[q] = arriving(q, x, y);
      density += f[q];
      ux += step_x[q] * f[q];
      uy += step_y[q] * f[q];
    }
    ux /= density;
    uy /= density;
    const Real base = 1 - Real{1.5} * (ux * ux + uy * uy);
#pragma GCC unroll 9
    for (int q = 0; q < directions; ++q) {
      const Real along = step_x[q] * ux + step_y[q] * uy;
      const Real weight = Real(weight_in_36ths[q]) / 36;
      f[q] += omega * (weight * density * (base + along * (3 + Real{4.5} * along)) - f[q]);
    }
    return f;
  }

  double at(std::size_t i) const {
    const int cell = i % solid.size();
    return next<double>(cell % width, cell / width)[i / solid.size()];
  }

  std::span<const float> input;
  std::span<const std::uint8_t> solid;
  int width;
  int height;
  float omega;
  // Changed only to recognise mistakes.
  int way = 1;
  bool bounces = true;
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto follows = [&](auto change) {
    Lattice lattice(wrong.arguments);
    change(lattice);
    return wrong.follow([&](std::size_t i) { return lattice.at(i); });
  };
  if (follows([](Lattice& lattice) { lattice.way = -1; })) {
    return Mistake{"streams-backwards",
                   "Everything moved against its direction. If particles that move to the right "
                   "arrive in this cell, on which side of it did they start?"};
  }
  if (follows([](Lattice& lattice) { lattice.bounces = false; })) {
    return Mistake{"no-bounce-back",
                   "Cells beside a wall took values out of the solid cell. Nothing leaves a wall "
                   "but what this cell sent towards it."};
  }
  if (follows([](Lattice& lattice) { lattice.omega = 0; })) {
    return Mistake{"no-collision",
                   "The values have streamed to the right cells, but no collision has changed "
                   "them."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [lattice = Lattice(arguments)](std::size_t i) {
    // The density is under 2, and reaches the result by a few dozen operations, one of which may be
    // a fast division.
    return Expected{lattice.at(i), sum_tolerance(32, 4)};
  };
  return {{.output = "output", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void step_row(const Lattice& lattice, int y, float* __restrict output) {
  for (int x = 0; x < lattice.width; ++x) {
    const Cell<float> f = lattice.next<float>(x, y);
    for (int q = 0; q < directions; ++q)
      output[q * lattice.solid.size() + y * lattice.width + x] = f[q];
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Lattice lattice(arguments);
  const auto output = arguments.output<float>("output");
  cpu.for_range(lattice.height, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) step_row(lattice, y, output.data());
  });
}

const RegisteredProblem problem({"lattice-boltzmann", describe, work, generate, answers,
                                 run_on_cpu});

}  // namespace
}  // namespace pmpp
