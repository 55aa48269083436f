// Bias, leaky ReLU and max pooling. Windows at the right and bottom edges may be cut short.
#include "grader/problems/layer_shape.hpp"

namespace pmpp {
namespace {

struct Sizes {
  std::int64_t batch, channels, height, width, window;
  std::int64_t out_height = (height + window - 1) / window;
  std::int64_t out_width = (width + window - 1) / window;
  Extents output = {batch, channels, out_height, out_width};
};

Sizes sizes_of(const Shape& shape) {
  return {shape.sizes[0], shape.sizes[1], shape.sizes[2], shape.sizes[3], shape.sizes[4]};
}

Description describe() {
  return {.parameters = {{"input", Type::f32, Role::input},
                         {"bias", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"batch", Type::i32, Role::scalar},
                         {"channels", Type::i32, Role::scalar},
                         {"height", Type::i32, Role::scalar},
                         {"width", Type::i32, Role::scalar},
                         {"window", Type::i32, Role::scalar}},
          .sizes = {{"batch", 1, 32},
                    {"channels", 1, 128},
                    {"height", 1, 128},
                    {"width", 1, 128},
                    {"window", 1, 4}},
          .golden = {{1, 2, 2, 4, 2}},
          .small = {{{1, 1, 1, 1, 1}},
                    {{1, 1, 1, 1, 3}},
                    {{1, 1, 8, 8, 2}},
                    {{2, 3, 6, 9, 3}},
                    {{3, 2, 7, 5, 2}},
                    {{1, 2, 5, 67, 2}},
                    {{2, 5, 35, 13, 4}}},
          .counted = {{2, 4, 32, 32, 2}},
          .medium = {{{31, 127, 3, 5, 2}}, {{2, 3, 127, 125, 3}}},
          .large = {{{8, 32, 56, 56, 2}}, {{13, 31, 113, 111, 3}}, {{32, 96, 112, 112, 2}}}};
}

Work work(const Shape& shape) {
  const Sizes sizes = sizes_of(shape);
  const double maps = sizes.batch * sizes.channels;
  const double inputs = maps * sizes.height * sizes.width;
  const double outputs = maps * sizes.out_height * sizes.out_width;
  return {.bytes = 4 * (inputs + sizes.channels + outputs), .flops = inputs + outputs};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const Sizes sizes = sizes_of(shape);
  // Mostly negative, so that many windows have no positive value.
  arguments.random<float>("input", {sizes.batch, sizes.channels, sizes.height, sizes.width},
                          [](Random& random) { return random.real(-6, 2); });
  arguments.random<float>("bias", {sizes.channels}, &Random::signed_real);
  arguments.output("output", sizes.output);
  arguments.scalar<int>("batch", sizes.batch);
  arguments.scalar<int>("channels", sizes.channels);
  arguments.scalar<int>("height", sizes.height);
  arguments.scalar<int>("width", sizes.width);
  arguments.scalar<int>("window", sizes.window);
}

template <class Real>
Real leaky_relu(Real value) {
  return std::max(value, static_cast<Real>(0.1) * value);
}

// `start` is the value with which the search for the maximum begins.
auto pooled(const Arguments& arguments, float start) {
  return [start, sizes = sizes_of(arguments.shape), input = arguments.input<float>("input"),
          bias = arguments.input<float>("bias")](std::size_t index) {
    const auto [image, channel, row, column] = split_index(index, sizes.output);
    const float* map = &input[(image * sizes.channels + channel) * sizes.height * sizes.width];
    const std::int64_t bottom = std::min((row + 1) * sizes.window, sizes.height);
    const std::int64_t right = std::min((column + 1) * sizes.window, sizes.width);
    float largest = start;
    for (std::int64_t y = row * sizes.window; y < bottom; ++y) {
      for (std::int64_t x = column * sizes.window; x < right; ++x)
        largest = std::max(largest, map[y * sizes.width + x]);
    }
    return Expected{leaky_relu(double{largest} + bias[channel]),
                    sum_tolerance(3, std::abs(largest) + std::abs(bias[channel]))};
  };
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto from_zero = pooled(wrong.arguments, 0);
  if (!wrong.follow([&](std::size_t i) { return from_zero(i).value; })) return std::nullopt;
  return Mistake{"maximum-from-zero",
                 "Only windows whose values are all negative are wrong: their maximum came out as "
                 "0. With what value does your search begin?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  return {{.output = "output", .at = pooled(arguments, -INFINITY), .diagnose = diagnose}};
}

PMPP_VECTORISED void pool_map(const Sizes& sizes, const float* map, float bias,
                              float* __restrict output) {
  const std::int64_t count = sizes.out_height * sizes.out_width;
  std::fill_n(output, count, -INFINITY);
  for (std::int64_t y = 0; y < sizes.height; ++y) {
    float* row = output + y / sizes.window * sizes.out_width;
    for (std::int64_t first = 0; first < sizes.window; ++first) {
      for (std::int64_t x = first, i = 0; x < sizes.width; x += sizes.window, ++i)
        row[i] = std::max(row[i], map[y * sizes.width + x]);
    }
  }
  for (std::int64_t i = 0; i < count; ++i) output[i] = leaky_relu(output[i] + bias);
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Sizes sizes = sizes_of(arguments.shape);
  const auto input = arguments.input<float>("input");
  const auto bias = arguments.input<float>("bias");
  const auto output = arguments.output<float>("output");
  cpu.for_range(sizes.batch * sizes.channels, [&](std::size_t begin, std::size_t end) {
    for (std::size_t map = begin; map < end; ++map) {
      pool_map(sizes, &input[map * sizes.height * sizes.width], bias[map % sizes.channels],
               &output[map * sizes.out_height * sizes.out_width]);
    }
  });
}

const RegisteredProblem problem({"pooling", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
