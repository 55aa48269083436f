// Each row of a picture is rotated to the left in place, by its own number of pixels.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters =
              {{.name = "picture", .type = Type::f32, .role = Role::in_place, .is_picture = true},
               {"shifts", Type::i32, Role::input},
               {"width", Type::i32, Role::scalar},
               {"height", Type::i32, Role::scalar}},
          .sizes = {{"width", 1, 1024}, {"height", 1, 65536}},
          .golden = {{5, 2}},
          .small = {{{1, 1}},
                    {{3, 7}},
                    {{32, 4}},
                    {{33, 5}},
                    {{21, 21}},
                    {{100, 6}},
                    {{257, 4}},
                    {{1021, 2}},
                    {{1024, 3}}},
          .counted = {{256, 16}},
          .medium = {{{7, 1031}}, {{300, 200}, picture_variant}},
          .large = {{{1024, 2048}}, {{1023, 16411}}, {{1024, 65536}}}};
}

Work work(const Shape& shape) {
  return {.bytes = (8.0 * shape.sizes[0] + 4) * shape.sizes[1]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  arguments.random<float>("picture", {height, width},
                          [](Random& random) { return random.real(0, 1); });
  if (shape.variant == picture_variant) {
    const auto ripple = arguments.fixed<int>("shifts", {height});
    for (int row = 0; row < height; ++row)
      ripple[row] = std::lround((width - 1) * (1 + std::sin(row / 5.0)) / 50);
  } else {
    arguments.random<int>("shifts", {height},
                          [=](Random& random) { return random.integer(0, width - 1); });
  }
  arguments.scalar("width", width);
  arguments.scalar("height", height);
}

// The pixels by flat index, once each row has moved left (1) or right (-1).
auto rotated(const Arguments& arguments, int direction) {
  const auto picture = arguments.input<float>("picture");
  const auto shifts = arguments.input<int>("shifts");
  const int width = arguments.scalar<int>("width");
  return [=](std::size_t i) -> double {
    const int row = i / width;
    const int column = i % width;
    return picture[row * width + (width + column + direction * shifts[row]) % width];
  };
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  if (!wrong.follow(rotated(wrong.arguments, -1))) return std::nullopt;
  return Mistake{"wrong-direction",
                 "Each row moved to the right. For it to move left, does a pixel's new value come "
                 "from a column before its own or after it?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [pixel = rotated(arguments, 1)](std::size_t i) { return Expected{pixel(i)}; };
  return {{.output = "picture", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto picture = arguments.output<float>("picture");
  const auto shifts = arguments.input<int>("shifts");
  const std::size_t width = arguments.scalar<int>("width");
  cpu.for_range(shifts.size(), [&](std::size_t begin, std::size_t end) {
    std::vector<float> old(width);
    for (std::size_t row = begin; row < end; ++row) {
      std::copy_n(&picture[row * width], width, old.begin());
      std::rotate_copy(old.begin(), old.begin() + shifts[row], old.end(), &picture[row * width]);
    }
  });
}

const RegisteredProblem problem({"row-shift", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
