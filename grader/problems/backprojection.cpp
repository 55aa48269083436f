// Each pixel is the sum, over all views, of the sinogram at the place where the pixel's shadow
// falls.
#include <numbers>

#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

using std::numbers::pi;

Description describe() {
  return {
      .parameters = {{"sinogram", Type::f32, Role::input},
                     {"directions", Type::f32, Role::input},
                     {.name = "image", .type = Type::f32, .role = Role::output, .is_picture = true},
                     {"size", Type::i32, Role::scalar},
                     {"views", Type::i32, Role::scalar},
                     {"detectors", Type::i32, Role::scalar}},
      .sizes = {{"size", 1, 1024}, {"views", 1, 1024}, {"detectors", 1, 2048}},
      .golden = {{3, 2, 5}},
      .small = {{{1, 1, 1}},
                {{2, 3, 4}},
                {{5, 3, 2}},
                {{16, 4, 25}},
                {{17, 7, 12}},
                {{3, 67, 6}},
                {{33, 3, 50}}},
      .counted = {{32, 32, 47}},
      .medium = {{{5, 1021, 9}}, {{9, 5, 2039}}, {{128, 72, 183}, picture_variant}},
      .large = {{{192, 160, 273}}, {{383, 251, 400}}, {{640, 512, 907}}, {{1024, 1024, 1451}}}};
}

Work work(const Shape& shape) {
  const double pixels = shape.sizes[0] * shape.sizes[0];
  const double views = shape.sizes[1];
  return {.bytes = 4 * (pixels + views * (shape.sizes[2] + 2)), .flops = 8 * pixels * views};
}

// The shadow of a body made of discs, through the ramp filter that makes a backprojection sharp.
void scan_phantom(double angle, const Shape& shape, std::span<float> view) {
  struct Disc {
    double x, y, radius, density;  // lengths in parts of the image's side
  };
  constexpr Disc discs[] = {{0, 0, 0.46, 0.9},           {0, 0, 0.42, -0.55},
                            {-0.17, -0.08, 0.13, -0.25}, {0.18, -0.1, 0.1, -0.25},
                            {0.02, 0.25, 0.08, 0.55},    {-0.2, 0.18, 0.025, 0.3}};
  const double size = shape.sizes[0];
  const int detectors = view.size();
  for (int from = 0; from < detectors; ++from) {
    double shadow = 0;
    for (const Disc& disc : discs) {
      const double off = (from - (detectors - 1) / 2.0) / size - disc.x * std::cos(angle) -
                         disc.y * std::sin(angle);
      shadow +=
          2 * size * disc.density * std::sqrt(std::max(0.0, disc.radius * disc.radius - off * off));
    }
    for (int to = 0; to < detectors; ++to) {
      const int gap = to - from;
      const double ramp = gap == 0 ? 0.25 : gap % 2 == 0 ? 0 : -1 / (pi * pi * gap * gap);
      view[to] += shadow * ramp * pi / shape.sizes[1];
    }
  }
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int size = shape.sizes[0];
  const int views = shape.sizes[1];
  const int detectors = shape.sizes[2];
  const double phase = arguments.generator().real(0.1, 0.9);
  const auto angle = [&](int view) { return pi * (view + phase) / views; };
  const std::span<float> directions = arguments.fixed<float>("directions", {views, 2});
  for (int view = 0; view < views; ++view) {
    directions[2 * view] = std::cos(angle(view));
    directions[2 * view + 1] = std::sin(angle(view));
  }
  if (shape.variant == picture_variant) {
    const std::span<float> sinogram = arguments.fixed<float>("sinogram", {views, detectors});
    std::ranges::fill(sinogram, 0.F);
    for (int view = 0; view < views; ++view)
      scan_phantom(angle(view), shape, sinogram.subspan(view * detectors, detectors));
  } else {
    arguments.random<float>("sinogram", {views, detectors}, &Random::signed_real);
  }
  arguments.output("image", {size, size});
  arguments.scalar("size", size);
  arguments.scalar("views", views);
  arguments.scalar("detectors", detectors);
}

struct Scan {
  std::span<const float> sinogram, directions;
  int size, views, detectors;

  explicit Scan(const Arguments& arguments)
      : sinogram(arguments.input<float>("sinogram")),
        directions(arguments.input<float>("directions")),
        size(arguments.scalar<int>("size")),
        views(arguments.scalar<int>("views")),
        detectors(arguments.scalar<int>("detectors")) {}

  /// `split` gives the detector to the left of a place, and the weight of the one after it.
  template <class Split>
  TermSum pixel(std::size_t index, Split split) const {
    const std::size_t row = index / size;
    const double x = index % size - (size - 1) / 2.0;
    const double y = row - (size - 1) / 2.0;
    TermSum sum;
    for (int view = 0; view < views; ++view) {
      const auto [left, weight] =
          split(x * directions[2 * view] + y * directions[2 * view + 1] + (detectors - 1) / 2.0);
      const auto reading = [&](int at) {
        return at >= 0 && at < detectors ? sinogram[view * detectors + at] : 0;
      };
      sum.add((1 - weight) * reading(left));
      sum.add(weight * reading(left + 1));
    }
    return sum;
  }
};

std::pair<int, double> split_below(double place) {
  return {std::floor(place), place - std::floor(place)};
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Scan scan(wrong.arguments);
  const auto follows = [&](auto split) {
    return wrong.follow([&](std::size_t i) { return scan.pixel(i, split).value; });
  };
  if (follows([](double t) { return std::pair<int, double>(t, t - std::trunc(t)); })) {
    return Mistake{"truncated-place",
                   "Only shadows that fall before detector 0 are wrong. What does a cast to int "
                   "make of -0.3?"};
  }
  if (follows(
          [](double t) { return std::pair(split_below(t).first, 1 - split_below(t).second); })) {
    return Mistake{"swapped-weights",
                   "The two detectors have each other's weights. The nearer one must count more."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Scan scan(arguments);
  // A place is known only to its last bit, and neighbouring readings differ by up to twice the
  // peak. Over many views these errors add up as a random walk.
  const auto [least, most] = std::ranges::minmax(scan.sinogram);
  const double place_error = 0x1p-23 * (scan.size + scan.detectors / 2.0);
  const double drift = 2 * std::max(-least, most) * place_error *
                       std::min<double>(scan.views, 3 * std::sqrt(scan.views));
  const auto at = [=](std::size_t i) {
    const Expected sum = scan.pixel(i, split_below).expected();
    return Expected{sum.value, sum.tolerance + drift};
  };
  return {{.output = "image", .at = at, .diagnose = diagnose}};
}

// `padded` has two zeros before the readings and two after, so that clamping replaces the checks.
PMPP_VECTORISED void smear(const float* padded, int detectors, float first, float step, int size,
                           float* __restrict row) {
  for (int column = 0; column < size; ++column) {
    const float place = first + column * step + 2;
    const int left = std::clamp(static_cast<int>(place), 0, detectors + 2);
    row[column] += padded[left] + (place - left) * (padded[left + 1] - padded[left]);
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Scan scan(arguments);
  const auto image = arguments.output<float>("image");
  const double middle = (scan.size - 1) / 2.0;
  cpu.for_range(scan.size, [&](std::size_t begin, std::size_t end) {
    std::vector<float> padded(scan.detectors + 4);
    for (int view = 0; view < scan.views; ++view) {
      std::copy_n(&scan.sinogram[view * scan.detectors], scan.detectors, &padded[2]);
      const float cosine = scan.directions[2 * view];
      const float sine = scan.directions[2 * view + 1];
      for (std::size_t row = begin; row < end; ++row) {
        const float first = (row - middle) * sine - middle * cosine + (scan.detectors - 1) / 2.0;
        smear(padded.data(), scan.detectors, first, cosine, scan.size, &image[row * scan.size]);
      }
    }
  });
}

const RegisteredProblem problem({"backprojection", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
