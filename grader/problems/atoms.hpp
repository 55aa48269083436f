#pragma once

#include "grader/problems/problem.hpp"

// What the electrostatic problems share: atoms near a plane, and a grid of points in that plane.
namespace pmpp {

struct Atom {
  float x, y, z, charge;
};

/// Every coordinate is a whole number of 64ths, so that differences are exact however they are
/// formed.
inline float grid_spacing(const Shape& shape) {
  return shape.sizes[2] % 3 == 0 ? 0.375F : 0.5F;
}

/// The arguments `atoms`, `potential`, `width`, `height`, `count` and `spacing`. Each atom lies
/// over the grid's rectangle. In the variant "clustered", nine in ten lie over a 64th of it.
inline void generate_atoms(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  const int count = shape.sizes[2];
  const float spacing = grid_spacing(shape);
  const bool clustered = shape.variant == "clustered";
  Random& random = arguments.generator();
  // Windows slide by multiples of four values, and so by whole atoms.
  const std::span<float> values = arguments.sliding<float>("atoms", {count, 4});
  for (std::size_t i = 0; i + 4 <= values.size(); i += 4) {
    const bool in_cluster = clustered && random.integer(0, 9) > 0;
    const auto coordinate = [&](int points) {
      const auto steps = static_cast<std::int64_t>(points * spacing * 64);
      const std::int64_t step =
          in_cluster ? random.integer(steps / 2, steps * 5 / 8) : random.integer(0, steps - 1);
      return step / 64.F;
    };
    values[i] = coordinate(width);
    values[i + 1] = coordinate(height);
    values[i + 2] = std::round(96 * random.signed_real()) / 64;
    values[i + 3] = random.signed_real();
  }
  arguments.output("potential", {height, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
  arguments.scalar("count", count);
  arguments.scalar("spacing", spacing);
}

inline std::vector<Parameter> atom_parameters() {
  return {{"atoms", Type::f32, Role::input},  {"potential", Type::f32, Role::output},
          {"width", Type::i32, Role::scalar}, {"height", Type::i32, Role::scalar},
          {"count", Type::i32, Role::scalar}, {"spacing", Type::f32, Role::scalar}};
}

struct AtomScene {
  std::span<const Atom> atoms;
  std::size_t width, height;
  float spacing;

  explicit AtomScene(const Arguments& arguments)
      : atoms(reinterpret_cast<const Atom*>(arguments.input<float>("atoms").data()),
              arguments.scalar<int>("count")),
        width(arguments.scalar<int>("width")),
        height(arguments.scalar<int>("height")),
        spacing(arguments.scalar<float>("spacing")) {}

  double squared_distance(const Atom& atom, std::size_t point) const {
    const std::size_t row = point / width;
    const double dx = double{spacing} * (point % width) - atom.x;
    const double dy = double{spacing} * row - atom.y;
    return dx * dx + dy * dy + double{atom.z} * atom.z;
  }
};

/// The relative error of one term: a few roundings, and the fast reciprocal root.
inline constexpr double atom_term_error = 0x1p-21;

}  // namespace pmpp
