// The potential at each grid point: the sum over all atoms of charge / distance.
#include <bit>

#include "grader/problems/atoms.hpp"
#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = atom_parameters(),
          .sizes = {{"width", 1, 1024}, {"height", 1, 1024}, {"count", 1, 8192}},
          .golden = {{4, 3, 2}},
          .small = {{{1, 1, 1}},
                    {{3, 1, 3}},
                    {{1, 3, 5}},
                    {{16, 16, 4}},
                    {{33, 7, 33}},
                    {{5, 19, 6}},
                    {{3, 2, 259}},
                    {{259, 2, 7}}},
          .counted = {{64, 32, 64}},
          // 4,099 atoms are more than constant memory holds.
          .medium = {{{1021, 3, 37}}, {{3, 1021, 13}}, {{19, 3, 4099}}, {{131, 37, 129}}},
          .large = {{{64, 64, 1021}},
                    {{128, 128, 2048}},
                    {{257, 255, 4099}},
                    {{509, 521, 8191}},
                    {{1024, 1024, 8192}}}};
}

// Most GPUs do 16 operations in the time of one reciprocal root. Counting a pair as 16 makes the
// ceiling of arithmetic that of the roots, which is the one that binds.
Work work(const Shape& shape) {
  const double points = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 4 * points + 16 * shape.sizes[2], .flops = 16 * points * shape.sizes[2]};
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const AtomScene scene(wrong.arguments);
  const auto follows = [&](auto term) {
    return wrong.follow([&](std::size_t point) {
      double sum = 0;
      for (const Atom& atom : scene.atoms) sum += term(atom, scene.squared_distance(atom, point));
      return sum;
    });
  };
  if (follows([](const Atom& atom, double square) { return atom.charge / square; })) {
    return Mistake{"inverse-square",
                   "Your terms fall with the square of the distance, as a force does. A potential "
                   "falls with the distance itself."};
  }
  if (follows([](const Atom& atom, double square) {
        return atom.charge / std::sqrt(square - double{atom.z} * atom.z);
      })) {
    return Mistake{"flat-distance",
                   "Your distances are measured within the grid's plane, but the atoms lie above "
                   "and below it."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [scene = AtomScene(arguments)](std::size_t point) {
    TermSum sum;
    for (const Atom& atom : scene.atoms)
      sum.add(atom.charge / std::sqrt(scene.squared_distance(atom, point)));
    return sum.expected(atom_term_error);
  };
  return {{.output = "potential", .at = at, .diagnose = diagnose}};
}

// A first guess from the bits, and three of Newton's steps. Unlike std::sqrt, which may have to set
// errno, it vectorises.
[[gnu::always_inline]] inline float reciprocal_root(float square) {
  float root = std::bit_cast<float>(0x5F3759DF - (std::bit_cast<int>(square) >> 1));
  for (int step = 0; step < 3; ++step) root *= 1.5F - 0.5F * square * root * root;
  return root;
}

PMPP_VECTORISED void fill_row(const AtomScene& scene, float y, float* __restrict row) {
  const int width = scene.width;
  for (const Atom atom : scene.atoms) {
    const float across = (y - atom.y) * (y - atom.y) + atom.z * atom.z;
    for (int column = 0; column < width; ++column) {
      const float dx = column * scene.spacing - atom.x;
      row[column] += atom.charge * reciprocal_root(dx * dx + across);
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const AtomScene scene(arguments);
  const auto potential = arguments.output<float>("potential");
  cpu.for_range(scene.height, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      fill_row(scene, row * scene.spacing, &potential[row * scene.width]);
  });
}

const RegisteredProblem problem({"potential", describe, work, generate_atoms, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
