// output[image][filter][y][x] = the sum over channel, p and q of
// input[image][channel][y + p][x + q] * weights[filter][channel][p][q]
#include "grader/problems/layer_shape.hpp"
#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = LayerShape::parameters({{"input", Type::f32, Role::input},
                                                {"weights", Type::f32, Role::input},
                                                {"output", Type::f32, Role::output}}),
          .sizes = LayerShape::ranges(),
          .golden = {{1, 2, 2, 2, 3, 2}},
          .small = {{{1, 1, 1, 1, 1, 1}},
                    {{1, 1, 1, 4, 4, 3}},
                    {{2, 3, 1, 3, 2, 1}},
                    {{3, 2, 5, 5, 3, 3}},
                    {{1, 1, 17, 2, 17, 2}},
                    {{2, 1, 2, 17, 4, 2}}},
          .counted = {{1, 4, 32, 16, 16, 3}},
          .medium = {{{2, 2, 131, 5, 7, 5}}, {{1, 127, 3, 2, 3, 3}}, {{3, 3, 7, 33, 35, 3}}},
          .large = {{{4, 16, 32, 28, 28, 3}},
                    {{7, 13, 37, 31, 29, 5}},
                    {{8, 32, 64, 56, 56, 3}},
                    {{13, 61, 160, 45, 47, 3}},
                    {{32, 128, 128, 56, 56, 3}}}};
}

Work work(const Shape& shape) {
  return LayerShape(shape).forward_work();
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const LayerShape layer(shape);
  arguments.random<float>("input", layer.input_extents(), &Random::signed_real);
  arguments.random<float>("weights", layer.weight_extents(), &Random::signed_real);
  arguments.output("output", layer.output_extents());
  LayerShape::pass_sizes(shape, arguments);
}

// The layer, and the ways in which it can be misread.
struct Layer : LayerShape {
  const float* input;
  const float* weights;
  Extents extents = output_extents();
  std::int64_t first_channel = 0;
  std::int64_t row_length = in_width();
  bool flipped = false;

  explicit Layer(const Arguments& arguments)
      : LayerShape(arguments.shape),
        input(arguments.input<float>("input").data()),
        weights(arguments.input<float>("weights").data()) {}

  Expected operator()(std::size_t index) const {
    const auto [image, filter, y, x] = split_index(index, extents);
    TermSum sum;
    for (std::int64_t channel = first_channel; channel < channels; ++channel) {
      const float* patch = input + input_at(image, channel, 0, x) + y * row_length;
      const float* taps = weights + weight_at(filter, channel, 0, 0);
      for (std::int64_t tap = 0; tap < k * k; ++tap) {
        sum.add(double{patch[tap / k * row_length + tap % k]} *
                taps[flipped ? k * k - 1 - tap : tap]);
      }
    }
    return sum.expected();
  }
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto follows = [&](auto misread) {
    Layer layer(wrong.arguments);
    misread(layer);
    return wrong.follow([&](std::size_t i) { return layer(i).value; });
  };
  if (follows([](Layer& layer) { layer.first_channel = layer.channels - 1; })) {
    return Mistake{"last-channel-only",
                   "Each output holds the last channel's part alone. Where does its sum restart?"};
  }
  if (follows([](Layer& layer) { layer.row_length = layer.width; })) {
    return Mistake{"input-row-length",
                   "You step through the input in rows as long as the output's. The input is "
                   "larger than the output."};
  }
  if (follows([](Layer& layer) { layer.flipped = true; })) {
    return Mistake{"flipped-filter",
                   "The filter is turned by half a circle, as in a mathematician's convolution. A "
                   "network lays it on the input as it is."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  return {{.output = "output", .at = Layer(arguments), .diagnose = diagnose}};
}

PMPP_VECTORISED void fill_map(const Layer& layer, std::int64_t image, std::int64_t filter,
                              float* __restrict map) {
  for (std::int64_t term = 0; term < layer.terms(); ++term) {
    const std::int64_t k = layer.k;
    const float weight = layer.weights[filter * layer.terms() + term];
    const float* from = layer.input + layer.input_at(image, term / (k * k), term / k % k, term % k);
    for (std::int64_t y = 0; y < layer.height; ++y) {
      for (std::int64_t x = 0; x < layer.width; ++x)
        map[y * layer.width + x] += weight * from[y * layer.row_length + x];
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Layer layer(arguments);
  const auto output = arguments.output<float>("output");
  cpu.for_range(layer.batch * layer.filters, [&](std::size_t begin, std::size_t end) {
    for (std::size_t map = begin; map < end; ++map) {
      fill_map(layer, map / layer.filters, map % layer.filters,
               &output[map * layer.height * layer.width]);
    }
  });
}

const RegisteredProblem problem({"conv-layer", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
