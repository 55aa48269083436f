// Each pixel becomes the mean of those within `radius` rows and columns that lie in the picture.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

using Byte = std::uint8_t;

Description describe() {
  return {.parameters =
              {{.name = "sharp", .type = Type::u8, .role = Role::input, .is_picture = true},
               {.name = "blurred", .type = Type::u8, .role = Role::output, .is_picture = true},
               {"width", Type::i32, Role::scalar},
               {"height", Type::i32, Role::scalar},
               {"radius", Type::i32, Role::scalar}},
          .sizes = {{"width", 1, 8192}, {"height", 1, 8192}, {"radius", 1, 7}},
          .golden = {{4, 3, 1}},
          .small = {{{1, 1, 1}},
                    {{5, 1, 2}},
                    {{1, 5, 2}},
                    {{9, 6, 7}},
                    {{16, 16, 1}},
                    {{21, 21, 3}},
                    {{32, 16, 1}},
                    {{33, 31, 2}},
                    {{19, 67, 1}},
                    {{67, 19, 1}}},
          .counted = {{64, 48, 2}},
          .medium = {{{8191, 2, 2}}, {{2, 2053, 2}}, {{300, 200, 2}, picture_variant}},
          .large = {{{1280, 720, 2}}, {{2560, 1440, 2}}, {{4099, 4097, 2}}, {{8192, 8192, 2}}}};
}

// Summing down and then along needs two sides' worth of additions.
Work work(const Shape& shape) {
  const double pixels = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 2 * pixels, .flops = (4.0 * shape.sizes[2] + 1) * pixels};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  arguments.random<Byte>("sharp", {height, width}, &Random::bits);
  arguments.output("blurred", {height, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
  arguments.scalar<int>("radius", shape.sizes[2]);
}

struct Patch {
  int sum = 0;
  int count = 0;

  double mean() const { return static_cast<double>(sum) / count; }
};

struct Picture {
  std::span<const Byte> pixels;
  int width;
  int height;
  int radius;

  explicit Picture(const Arguments& arguments)
      : pixels(arguments.input<Byte>("sharp")),
        width(arguments.scalar<int>("width")),
        height(arguments.scalar<int>("height")),
        radius(arguments.scalar<int>("radius")) {}

  /// From `radius` before the pixel to `reach` after it, along both axes.
  Patch around(int pixel, int reach) const {
    const int row = pixel / width;
    const int column = pixel % width;
    Patch patch;
    for (int y = std::max(row - radius, 0); y <= std::min(row + reach, height - 1); ++y) {
      for (int x = std::max(column - radius, 0); x <= std::min(column + reach, width - 1); ++x) {
        patch.sum += pixels[y * width + x];
        ++patch.count;
      }
    }
    return patch;
  }
  Patch around(int pixel) const { return around(pixel, radius); }
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Picture picture(wrong.arguments);
  const double side = 2 * picture.radius + 1;
  if (wrong.follow([&](std::size_t i) { return picture.around(i).sum / (side * side); })) {
    return Mistake{"dark-border",
                   "The pixels near the edges are too dark. Their patch sticks out of the "
                   "picture, so fewer values went into the sum. What do you divide it by?"};
  }
  if (wrong.follow([&](std::size_t i) { return picture.around(i, picture.radius - 1).mean(); })) {
    return Mistake{"lopsided-patch",
                   "Each patch lacks its last row and column. It reaches `radius` pixels to "
                   "both sides: where do your loops stop?"};
  }
  if (wrong.follow([&](std::size_t i) {
        const Patch patch = picture.around(i);
        return Patch{patch.sum % 256, patch.count}.mean();
      })) {
    return Mistake{"sum-overflow",
                   "Each sum wrapped around at 256. A pixel fits a byte, but does a sum of them?"};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  // Truncating and rounding both pass, also when float arithmetic lands just under a whole number.
  const auto at = [picture = Picture(arguments)](std::size_t i) {
    return Expected{picture.around(i).mean(), 1.001};
  };
  return {{.output = "blurred", .at = at, .diagnose = diagnose}};
}

// Sums each column of the patches' rows, and then those sums along the row.
PMPP_VECTORISED void blur_rows(const Picture& picture, Byte* __restrict blurred, int begin,
                               int end) {
  const int width = picture.width;
  const int radius = picture.radius;
  std::vector<std::uint16_t> columns;
  std::vector<std::uint16_t> sums;
  for (int row = begin; row < end; ++row) {
    const int top = std::max(row - radius, 0);
    const int rows = std::min(row + radius + 1, picture.height) - top;
    columns.assign(width + 2 * radius, 0);
    sums.assign(width, 0);
    for (int y = top; y < top + rows; ++y) {
      const Byte* line = &picture.pixels[y * width];
      for (int x = 0; x < width; ++x) columns[x + radius] += line[x];
    }
    for (int offset = 0; offset <= 2 * radius; ++offset) {
      for (int x = 0; x < width; ++x) sums[x] += columns[x + offset];
    }
    for (int x = 0; x < width; ++x) {
      const int count = rows * (std::min(x + radius + 1, width) - std::max(x - radius, 0));
      blurred[row * width + x] = static_cast<Byte>(static_cast<float>(sums[x]) / count);
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Picture picture(arguments);
  const auto blurred = arguments.output<Byte>("blurred");
  cpu.for_range(picture.height, [&](std::size_t begin, std::size_t end) {
    blur_rows(picture, blurred.data(), begin, end);
  });
}

const RegisteredProblem problem({"box-blur", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
