#pragma once

#include <array>

#include "grader/problems/problem.hpp"

// What a convolutional layer's forward and backward passes share.
namespace pmpp {

/// `height` and `width` are the output's. The input is k - 1 larger each way.
struct LayerShape {
  std::int64_t batch, channels, filters, height, width, k;

  explicit LayerShape(const Shape& shape)
      : batch(shape.sizes[0]),
        channels(shape.sizes[1]),
        filters(shape.sizes[2]),
        height(shape.sizes[3]),
        width(shape.sizes[4]),
        k(shape.sizes[5]) {}

  static std::vector<SizeRange> ranges() {
    return {{"batch", 1, 32},  {"channels", 1, 128}, {"filters", 1, 160},
            {"height", 1, 64}, {"width", 1, 64},     {"k", 1, 5}};
  }
  /// The arrays, and then the six sizes.
  static std::vector<Parameter> parameters(std::vector<Parameter> arrays) {
    for (const SizeRange& range : ranges()) arrays.push_back({range.name, Type::i32, Role::scalar});
    return arrays;
  }
  static void pass_sizes(const Shape& shape, CaseBuilder& arguments) {
    const std::int64_t* size = shape.sizes.data();
    for (const SizeRange& range : ranges()) arguments.scalar<int>(range.name, *size++);
  }

  std::int64_t in_height() const { return height + k - 1; }
  std::int64_t in_width() const { return width + k - 1; }
  /// The products in one output.
  std::int64_t terms() const { return channels * k * k; }

  Extents input_extents() const { return {batch, channels, in_height(), in_width()}; }
  Extents weight_extents() const { return {filters, channels, k, k}; }
  Extents output_extents() const { return {batch, filters, height, width}; }

  std::int64_t input_at(std::int64_t image, std::int64_t channel, std::int64_t y,
                        std::int64_t x) const {
    return ((image * channels + channel) * in_height() + y) * in_width() + x;
  }
  std::int64_t weight_at(std::int64_t filter, std::int64_t channel, std::int64_t p,
                         std::int64_t q) const {
    return ((filter * channels + channel) * k + p) * k + q;
  }
  std::int64_t output_at(std::int64_t image, std::int64_t filter, std::int64_t y,
                         std::int64_t x) const {
    return ((image * filters + filter) * height + y) * width + x;
  }

  Work forward_work() const {
    const double outputs = batch * filters * height * width;
    const double inputs = batch * channels * in_height() * in_width();
    return {.bytes = 4 * (inputs + filters * terms() + outputs), .flops = 2 * outputs * terms()};
  }
};

/// A flat index as the four indices of an array with these extents.
inline std::array<std::int64_t, 4> split_index(std::size_t index, const Extents& extents) {
  std::array<std::int64_t, 4> parts{};
  for (int i = 3; i >= 0; --i) {
    parts[i] = index % extents[i];
    index /= extents[i];
  }
  return parts;
}

}  // namespace pmpp
