// A camera's pipeline in three stages: linearise the bytes, denoise with a bilateral filter, and
// shrink to a quarter of the width and height.
#include <numeric>

#include "grader/problems/fast_exp.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

using Byte = std::uint8_t;

constexpr int radius = 2;
constexpr int factor = 4;
constexpr double display_gamma = 2.2;
constexpr float sharpness = 20;

Description describe() {
  return {.parameters =
              {{.name = "raw", .type = Type::u8, .role = Role::input, .is_picture = true},
               {.name = "thumbnail", .type = Type::f32, .role = Role::output, .is_picture = true},
               {"width", Type::i32, Role::scalar},
               {"height", Type::i32, Role::scalar}},
          .sizes = {{"width", 4, 4096, factor}, {"height", 4, 4096, factor}},
          .golden = {{8, 4}},
          .small = {{{4, 4}}, {{4, 12}}, {{16, 16}}, {{36, 20}}, {{12, 68}}, {{132, 8}}},
          .counted = {{256, 128}},
          .medium = {{{4092, 4}}, {{4, 2052}}, {{300, 200}, picture_variant}},
          .large = {{{640, 480}}, {{1284, 724}}, {{2048, 1536}}, {{4096, 3072}}}};
}

Work work(const Shape& shape) {
  const double pixels = shape.sizes[0] * shape.sizes[1];
  return {.bytes = pixels + 4 * pixels / (factor * factor), .flops = 25 * 7 * pixels};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  arguments.random<Byte>("raw", {height, width}, &Random::bits);
  arguments.output("thumbnail", {height / factor, width / factor});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
}

class Pipeline {
 public:
  explicit Pipeline(const Arguments& arguments, bool denoises = true)
      : raw_(arguments.input<Byte>("raw")),
        width_(arguments.scalar<int>("width")),
        height_(arguments.scalar<int>("height")),
        reach_(denoises ? radius : 0) {
    for (int value = 0; value < 256; ++value)
      light_.push_back(std::pow(value / 255.0, display_gamma));
  }

  double operator()(std::size_t index) const {
    const int left = index % (width_ / factor) * factor;
    const int top = index / (width_ / factor) * factor;
    double sum = 0;
    for (int y = top; y < top + factor; ++y) {
      for (int x = left; x < left + factor; ++x) sum += denoised(y, x);
    }
    return std::pow(sum / (factor * factor), 1 / display_gamma);
  }

  double light(int y, int x) const {
    return light_[raw_[std::clamp(y, 0, height_ - 1) * width_ + std::clamp(x, 0, width_ - 1)]];
  }

 private:
  double denoised(int y, int x) const {
    const double middle = light(y, x);
    double sum = 0;
    double total = 0;
    for (int dy = -reach_; dy <= reach_; ++dy) {
      for (int dx = -reach_; dx <= reach_; ++dx) {
        const double value = light(y + dy, x + dx);
        const double weight = std::exp(-sharpness * (value - middle) * (value - middle));
        sum += weight * value;
        total += weight;
      }
    }
    return sum / total;
  }

  std::span<const Byte> raw_;
  int width_;
  int height_;
  int reach_;
  std::vector<double> light_;
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  if (!wrong.follow(Pipeline(wrong.arguments, false))) return std::nullopt;
  return Mistake{
      "stage-skipped",
      "This is the thumbnail of the picture before it was denoised. Which array does the "
      "last stage read?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [pipeline = Pipeline(arguments)](std::size_t i) {
    const double value = pipeline(i);
    return Expected{value, 4e-5 * value + 1e-6};  // leaves room for __powf and __expf
  };
  return {{.output = "thumbnail", .at = at, .diagnose = diagnose}};
}

// Adds one denoised row to `sums`. `light` points at its first pixel, in a band with a halo.
PMPP_VECTORISED void add_denoised_row(const float* light, int pitch, int width,
                                      float* __restrict sums) {
  constexpr int side = 2 * radius + 1;
#pragma omp simd
  for (int x = 0; x < width; ++x) {
    float sum = 0;
    float total = 0;
#pragma GCC unroll 25
    for (int tap = 0; tap < side * side; ++tap) {
      const float value = light[(tap / side - radius) * pitch + x + tap % side - radius];
      const float weight = exp_of_negative(-sharpness * (value - light[x]) * (value - light[x]));
      sum += weight * value;
      total += weight;
    }
    sums[x] += sum / total;
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Pipeline pipeline(arguments);
  const auto thumbnail = arguments.output<float>("thumbnail");
  const int width = arguments.scalar<int>("width");
  const int pitch = width + 2 * radius;
  cpu.for_range(arguments.scalar<int>("height") / factor, [&](int begin, int end) {
    std::vector<float> band((factor + 2 * radius) * pitch);
    for (int row = begin; row < end; ++row) {
      for (int y = 0; y < factor + 2 * radius; ++y) {
        for (int x = 0; x < pitch; ++x)
          band[y * pitch + x] = pipeline.light(row * factor + y - radius, x - radius);
      }
      std::vector<float> sums(width);
      for (int y = radius; y < radius + factor; ++y)
        add_denoised_row(&band[y * pitch + radius], pitch, width, sums.data());
      for (int x = 0; x < width; x += factor) {
        const float mean = std::reduce(&sums[x], &sums[x] + factor) / (factor * factor);
        thumbnail[(row * width + x) / factor] = std::pow(mean, float{1 / display_gamma});
      }
    }
  });
}

const RegisteredProblem problem({"thumbnail", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
