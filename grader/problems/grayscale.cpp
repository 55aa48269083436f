// gray = 0.299 red + 0.587 green + 0.114 blue, for a row-major picture with interleaved channels.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

using Byte = std::uint8_t;

Description describe() {
  return {
      .parameters = {{.name = "rgb", .type = Type::u8, .role = Role::input, .is_picture = true},
                     {.name = "gray", .type = Type::u8, .role = Role::output, .is_picture = true},
                     {"width", Type::i32, Role::scalar},
                     {"height", Type::i32, Role::scalar}},
      .sizes = {{"width", 1, 8192}, {"height", 1, 8192}},
      .golden = {{4, 3}},
      .small = {{{1, 1}},
                {{3, 1}},
                {{1, 3}},
                {{16, 16}},
                {{15, 17}},
                {{21, 21}},
                {{32, 16}},
                {{32, 32}},
                {{33, 31}},
                {{67, 19}},
                {{19, 67}}},
      .counted = {{128, 96}},
      .medium = {{{300, 200}, picture_variant}, {{8191, 3}}, {{3, 8191}}, {{1021, 769}}},
      .large = {{{2560, 1440}}, {{4099, 4097}}, {{8192, 8192}}}};
}

Work work(const Shape& shape) {
  const double pixels = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 4 * pixels, .flops = 5 * pixels};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  arguments.random<Byte>("rgb", {height, width, 3}, &Random::bits);
  arguments.output("gray", {height, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
}

double brightness(double red, double green, double blue) {
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto rgb = wrong.arguments.input<Byte>("rgb");
  const std::size_t pixels = wrong.actual.size();
  if (wrong.follow([&](std::size_t i) { return brightness(rgb[i], rgb[i + 1], rgb[i + 2]); })) {
    return Mistake{"channel-stride",
                   "Pixel i was made from rgb[i] and the two values after it. Each pixel occupies "
                   "three values, so where does pixel i begin?"};
  }
  if (wrong.follow([&](std::size_t i) {
        return brightness(rgb[i], rgb[pixels + i], rgb[2 * pixels + i]);
      })) {
    return Mistake{"planar-channels",
                   "You read rgb as all the reds, then all the greens, then all the blues. Here "
                   "a pixel's three values lie side by side."};
  }
  if (wrong.follow(
          [&](std::size_t i) { return brightness(rgb[3 * i + 2], rgb[3 * i + 1], rgb[3 * i]); })) {
    return Mistake{"channel-order",
                   "Red has blue's weight, and blue has red's. Which of the three comes first?"};
  }
  if (wrong.follow(
          [&](std::size_t i) { return (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3.0; })) {
    return Mistake{"equal-weights",
                   "Each pixel is the plain average of its three values, but the eye is more "
                   "sensitive to green than to blue: use the lesson's weights."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto rgb = arguments.input<Byte>("rgb");
  // Truncating and rounding both pass, also when float arithmetic lands just under a whole number.
  constexpr double tolerance = 1.001;
  const auto at = [=](std::size_t i) {
    return Expected{brightness(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]), tolerance};
  };
  return {{.output = "gray", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void convert(const Byte* rgb, Byte* gray, std::size_t pixels) {
  for (std::size_t i = 0; i < pixels; ++i) {
    gray[i] =
        static_cast<Byte>(0.299F * rgb[3 * i] + 0.587F * rgb[3 * i + 1] + 0.114F * rgb[3 * i + 2]);
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto rgb = arguments.input<Byte>("rgb");
  const auto gray = arguments.output<Byte>("gray");
  cpu.for_range(gray.size(), [&](std::size_t begin, std::size_t end) {
    convert(&rgb[3 * begin], &gray[begin], end - begin);
  });
}

const RegisteredProblem problem({"grayscale", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
