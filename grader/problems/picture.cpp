#include "grader/problems/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

// x and y are measured from the top left corner, in picture heights.
namespace pmpp {
namespace {

using Colour = std::array<double, 3>;

Colour mix(const Colour& from, const Colour& to, double share) {
  Colour mixed{};
  for (std::size_t i = 0; i < mixed.size(); ++i)
    mixed[i] = std::lerp(from[i], to[i], std::clamp(share, 0.0, 1.0));
  return mixed;
}

Colour sky(double x, double y, double right) {
  const double from_sun = std::hypot(x - 0.74 * right, y - 0.42);
  if (from_sun < 0.09) return {1, 0.97, 0.8};
  const Colour dusk = mix({0.16, 0.32, 0.66}, {1, 0.66, 0.42}, y / 0.62);
  return mix(dusk, {1, 0.88, 0.58}, std::exp(-7 * (from_sun - 0.09)));
}

std::optional<Colour> land(double x, double y) {
  if (y > 0.84 + 0.05 * std::sin(2.6 * x + 3.6)) {
    const bool furrow = std::sin(46 * (x - 0.5) / (y - 0.45) / 2) > 0;
    return furrow ? Colour{0.86, 0.72, 0.22} : Colour{0.3, 0.46, 0.14};
  }
  if (y > 0.7 + 0.05 * std::sin(4.2 * x + 0.8))
    return mix({0.18, 0.5, 0.3}, {0.04, 0.22, 0.16}, (y - 0.65) / 0.25);
  const double ridge = 0.46 + 0.09 * std::abs(std::asin(std::sin(3.4 * x - 2.3))) +
                       0.012 * std::asin(std::sin(23 * x));
  if (y > ridge) return mix({0.27, 0.22, 0.45}, {0.66, 0.48, 0.58}, (y - 0.46) / 0.3);
  return std::nullopt;
}

// Here x and y are measured from the balloon's centre, in its radii.
std::optional<Colour> balloon(double x, double y) {
  if (y > 1.5 && y < 1.75 && std::abs(x) < 0.17) return Colour{0.3, 0.17, 0.08};
  if (y > 1.25 && y <= 1.5 && std::abs(std::abs(x) - 0.15) < 0.025) return Colour{0.1, 0.1, 0.1};
  if (y <= -1 || y > 1.25) return std::nullopt;
  const double half_width = y < 0.6 ? std::sqrt(1 - y * y) : 0.8 - 0.9 * (y - 0.6);
  if (std::abs(x) >= half_width) return std::nullopt;
  constexpr std::array<Colour, 4> gores{
      {{0.9, 0.12, 0.14}, {1, 0.96, 0.88}, {0.08, 0.3, 0.85}, {1, 0.8, 0.1}}};
  const auto gore = static_cast<std::size_t>(2.5 * std::acos(x / half_width));
  return mix(gores[gore % gores.size()], {0, 0, 0.1}, 0.15 - 0.2 * x);
}

Colour scene(double x, double y, double right) {
  if (const auto colour = balloon((x - 0.24 * right) / 0.17, (y - 0.26) / 0.17)) return *colour;
  if (const auto colour = land(x, y)) return *colour;
  return sky(x, y, right);
}

}  // namespace

std::vector<float> paint_landscape(std::int64_t height, std::int64_t width, std::int64_t channels) {
  std::vector<float> picture;
  picture.reserve(height * width * channels);
  const double pixel = 1.0 / height;
  const double right = width * pixel;
  for (std::int64_t row = 0; row < height; ++row) {
    for (std::int64_t column = 0; column < width; ++column) {
      // Two samples a pixel soften the edges.
      const Colour colour = mix(scene((column + 0.25) * pixel, (row + 0.25) * pixel, right),
                                scene((column + 0.75) * pixel, (row + 0.75) * pixel, right), 0.5);
      if (channels == 1) {
        picture.push_back(0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]);
      } else {
        picture.insert(picture.end(), colour.begin(), colour.end());
      }
    }
  }
  return picture;
}

}  // namespace pmpp
