// The short-range part of the potential: each atom's term fades to nothing at the cutoff.
#include <numbers>

#include "grader/problems/atoms.hpp"
#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

float cutoff_of(const Shape& shape) {
  const std::int64_t count = shape.sizes[2];
  return count > 10'000 ? 4 : count % 2 == 0 ? 2 : 2.75F;
}

Description describe() {
  std::vector<Parameter> parameters = atom_parameters();
  parameters.push_back({"cutoff", Type::f32, Role::scalar});
  return {.parameters = parameters,
          .sizes = {{"width", 1, 2048}, {"height", 1, 2048}, {"count", 1, 1 << 20}},
          .golden = {{6, 2, 2}},
          .small = {{{1, 1, 1}},
                    {{3, 1, 3}},
                    {{16, 16, 14}},
                    {{37, 5, 33}},
                    {{5, 37, 20}},
                    {{33, 31, 2}},
                    {{9, 7, 131}, "clustered"}},
          .counted = {{96, 96, 2048}},
          .medium = {{{2039, 2, 101}}, {{2, 1031, 50}}, {{24, 20, 1500}, "clustered"}},
          .large = {{{256, 256, 1 << 14}, "even"},
                    {{701, 683, 120'011}, "even"},
                    {{1024, 1024, 1 << 18}, "even"},
                    {{2048, 2048, 1 << 20}, "even"},
                    {{256, 256, 1 << 14}, "clustered"},
                    {{701, 683, 120'011}, "clustered"},
                    {{1024, 1024, 1 << 18}, "clustered"},
                    {{2048, 2048, 1 << 20}, "clustered"}}};
}

Work work(const Shape& shape) {
  const double points = shape.sizes[0] * shape.sizes[1];
  const double reach = cutoff_of(shape) / grid_spacing(shape);
  const double pairs = shape.sizes[2] * std::min(points, std::numbers::pi * reach * reach);
  return {.bytes = 4 * points + 16 * shape.sizes[2], .flops = 10 * pairs};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  generate_atoms(shape, arguments);
  arguments.scalar("cutoff", cutoff_of(shape));
}

// The atoms in strips that are as high as the cutoff, so that three strips hold all that a row
// needs.
struct Strips : AtomScene {
  float cutoff;
  std::vector<std::vector<Atom>> strips;

  /// Holds only the atoms that reach the first `share` of the rows.
  explicit Strips(const Arguments& arguments, double share = 1)
      : AtomScene(arguments),
        cutoff(arguments.scalar<float>("cutoff")),
        strips(static_cast<std::size_t>(height * spacing / cutoff) + 3) {
    const double reach = share * height * spacing + cutoff;
    for (const Atom& atom : atoms) {
      if (atom.y < reach) strips[static_cast<std::size_t>(atom.y / cutoff) + 1].push_back(atom);
    }
  }

  std::span<const std::vector<Atom>> near(std::size_t row) const {
    return {&strips[static_cast<std::size_t>(row * spacing / cutoff)], 3};
  }

  Expected operator()(std::size_t point) const {
    TermSum sum;
    double unfaded = 0;
    for (const std::vector<Atom>& strip : near(point / width)) {
      for (const Atom& atom : strip) {
        const double square = squared_distance(atom, point);
        const double fade = 1 - square / (cutoff * cutoff);
        if (fade < 0) continue;
        const double plain = atom.charge / std::sqrt(square);
        sum.add(plain * fade * fade);
        unfaded += std::abs(plain);
      }
    }
    // The fade is a difference, so its error does not shrink with it.
    return {sum.value, sum.expected(atom_term_error).tolerance + atom_term_error * unfaded};
  }
};

std::vector<Answer> answers(const Arguments& arguments) {
  return {{"potential", Strips(arguments)}};
}

void fill_row(const Strips& scene, std::size_t row, float* potential) {
  const float limit = scene.cutoff * scene.cutoff;
  for (const std::vector<Atom>& strip : scene.near(row)) {
    for (const Atom atom : strip) {
      const float dy = row * scene.spacing - atom.y;
      const float across = dy * dy + atom.z * atom.z;
      if (across >= limit) continue;
      const float reach = std::sqrt(limit - across);
      const int first = std::max<int>(0, std::ceil((atom.x - reach) / scene.spacing));
      const int last = std::min<int>(scene.width - 1, (atom.x + reach) / scene.spacing);
      for (int column = first; column <= last; ++column) {
        const float dx = column * scene.spacing - atom.x;
        const float square = dx * dx + across;
        const float fade = std::max(0.F, 1 - square / limit);
        potential[column] += atom.charge / std::sqrt(square) * fade * fade;
      }
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  // A slice is scaled up, so it must not sort more than its own atoms. This finds its share.
  cpu.for_range(arguments.scalar<int>("height"), [](std::size_t, std::size_t) {});
  const Strips scene(arguments, cpu.share());
  const auto potential = arguments.output<float>("potential");
  cpu.for_range(scene.height, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      fill_row(scene, row, &potential[row * scene.width]);
  });
}

const RegisteredProblem problem({"cutoff-potential", describe, work, generate, answers,
                                 run_on_cpu});

}  // namespace
}  // namespace pmpp
