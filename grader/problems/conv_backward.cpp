// The gradients of a convolutional layer's input and weights, from the gradient of its output.
#include "grader/problems/layer_shape.hpp"
#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

// A weight's gradient is a sum over the whole batch, and long sums must have exact values.
bool is_exact(const LayerShape& layer) {
  return layer.batch * layer.height * layer.width > 2048;
}

Description describe() {
  return {.parameters = LayerShape::parameters({{"input", Type::f32, Role::input},
                                                {"weights", Type::f32, Role::input},
                                                {"grad_output", Type::f32, Role::input},
                                                {"grad_input", Type::f32, Role::output},
                                                {"grad_weights", Type::f32, Role::output}}),
          .sizes = LayerShape::ranges(),
          .golden = {{1, 1, 1, 2, 3, 2}},
          .small = {{{1, 1, 1, 1, 1, 1}},
                    {{1, 1, 1, 4, 4, 3}},
                    {{2, 3, 2, 3, 2, 1}},
                    {{3, 2, 3, 5, 3, 2}},
                    {{2, 1, 2, 9, 17, 2}}},
          .counted = {{2, 2, 4, 12, 12, 3}},
          .medium = {{{1, 3, 5, 2, 3, 5}}, {{3, 2, 3, 33, 35, 3}}},
          .large = {{{4, 8, 8, 28, 28, 3}},
                    {{5, 7, 11, 31, 29, 5}},
                    {{8, 16, 16, 56, 56, 3}},
                    {{16, 32, 32, 56, 56, 3}}}};
}

Work work(const Shape& shape) {
  const LayerShape layer(shape);
  const Work forward = layer.forward_work();
  const double output_bytes = 4 * layer.batch * layer.filters * layer.height * layer.width;
  return {.bytes = 2 * forward.bytes - output_bytes, .flops = 2 * forward.flops};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const LayerShape layer(shape);
  const auto draw = is_exact(layer) ? &Random::small_integer : &Random::signed_real;
  arguments.random<float>("input", layer.input_extents(), draw);
  arguments.random<float>("weights", layer.weight_extents(), draw);
  arguments.random<float>("grad_output", layer.output_extents(), draw);
  arguments.output("grad_input", layer.input_extents());
  arguments.output("grad_weights", layer.weight_extents());
  LayerShape::pass_sizes(shape, arguments);
}

struct Backward : LayerShape {
  const float* input;
  const float* weights;
  const float* grad_output;

  explicit Backward(const Arguments& arguments)
      : LayerShape(arguments.shape),
        input(arguments.input<float>("input").data()),
        weights(arguments.input<float>("weights").data()),
        grad_output(arguments.input<float>("grad_output").data()) {}

  Expected judged(const TermSum& sum) const {
    return is_exact(*this) ? Expected{sum.value} : sum.expected();
  }

  Expected of_input(std::size_t index, bool flipped = false) const {
    const auto [image, channel, y, x] = split_index(index, input_extents());
    TermSum sum;
    for (std::int64_t filter = 0; filter < filters; ++filter) {
      const float* taps = weights + weight_at(filter, channel, 0, 0);
      for (std::int64_t tap = 0; tap < k * k; ++tap) {
        const std::int64_t out_y = y - tap / k;
        const std::int64_t out_x = x - tap % k;
        if (out_y < 0 || out_y >= height || out_x < 0 || out_x >= width) continue;
        sum.add(double{grad_output[output_at(image, filter, out_y, out_x)]} *
                taps[flipped ? k * k - 1 - tap : tap]);
      }
    }
    return judged(sum);
  }

  Expected of_weight(std::size_t index, std::int64_t images) const {
    const auto [filter, channel, p, q] = split_index(index, weight_extents());
    TermSum sum;
    for (std::int64_t image = 0; image < images; ++image) {
      for (std::int64_t y = 0; y < height; ++y) {
        const float* gradients = grad_output + output_at(image, filter, y, 0);
        const float* values = input + input_at(image, channel, y + p, q);
        for (std::int64_t x = 0; x < width; ++x) sum.add(double{gradients[x]} * values[x]);
      }
    }
    return judged(sum);
  }
};

std::optional<Mistake> diagnose_input(const WrongResults& wrong) {
  const Backward layer(wrong.arguments);
  if (!wrong.follow([&](std::size_t i) { return layer.of_input(i, true).value; }))
    return std::nullopt;
  return Mistake{"flipped-filter",
                 "Each gradient is paired with the weight from the opposite corner of the filter. "
                 "In the forward pass, which weight joined this input to that output?"};
}

std::optional<Mistake> diagnose_weights(const WrongResults& wrong) {
  const Backward layer(wrong.arguments);
  if (!wrong.follow([&](std::size_t i) { return layer.of_weight(i, 1).value; }))
    return std::nullopt;
  return Mistake{"first-image-only",
                 "These are the gradients from the first image alone. Every image of the batch "
                 "used the same weights."};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Backward layer(arguments);
  return {{.output = "grad_input",
           .at = [=](std::size_t i) { return layer.of_input(i); },
           .diagnose = diagnose_input},
          {.output = "grad_weights",
           .at = [=](std::size_t i) { return layer.of_weight(i, layer.batch); },
           .diagnose = diagnose_weights}};
}

// One weight's part in both gradients. Returns its own.
PMPP_VECTORISED float propagate(const Backward& layer, std::int64_t filter, std::int64_t channel,
                                std::int64_t p, std::int64_t q, float* grad_input) {
  const float weight = layer.weights[layer.weight_at(filter, channel, p, q)];
  float sum = 0;
  for (std::int64_t image = 0; image < layer.batch; ++image) {
    const float* gradients = layer.grad_output + layer.output_at(image, filter, 0, 0);
    std::int64_t start = layer.input_at(image, channel, p, q);
    for (std::int64_t y = 0; y < layer.height; ++y) {
#pragma omp simd reduction(+ : sum)
      for (std::int64_t x = 0; x < layer.width; ++x) {
        grad_input[start + x] += weight * gradients[x];
        sum += layer.input[start + x] * gradients[x];
      }
      gradients += layer.width;
      start += layer.width + layer.k - 1;
    }
  }
  return sum;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Backward layer(arguments);
  float* grad_input = arguments.output<float>("grad_input").data();
  const auto grad_weights = arguments.output<float>("grad_weights");
  cpu.for_range(layer.channels, [&](std::size_t begin, std::size_t end) {
    for (std::size_t channel = begin; channel < end; ++channel) {
      for (std::int64_t filter = 0; filter < layer.filters; ++filter) {
        for (std::int64_t tap = 0; tap < layer.k * layer.k; ++tap) {
          grad_weights[layer.weight_at(filter, channel, 0, 0) + tap] =
              propagate(layer, filter, channel, tap / layer.k, tap % layer.k, grad_input);
        }
      }
    }
  });
}

const RegisteredProblem problem({"conv-backward", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
