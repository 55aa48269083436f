// A square filter of 2 * radius + 1 weights a side, applied to a row-major picture.
#include "grader/problems/sliding_filter.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters =
              {{.name = "input", .type = Type::f32, .role = Role::input, .is_picture = true},
               {"filter", Type::f32, Role::input},
               {.name = "output", .type = Type::f32, .role = Role::output, .is_picture = true},
               {"width", Type::i32, Role::scalar},
               {"height", Type::i32, Role::scalar},
               {"radius", Type::i32, Role::scalar}},
          .sizes = {{"width", 1, 8192}, {"height", 1, 8192}, {"radius", 1, 4}},
          .golden = {{5, 4, 1}, "whole numbers"},
          .small = {{{1, 1, 1}},
                    {{3, 2, 4}},
                    {{16, 16, 2}},
                    {{15, 17, 3}},
                    {{33, 9, 4}},
                    {{32, 32, 1}},
                    {{135, 7, 2}},
                    {{11, 67, 1}}},
          .counted = {{64, 64, 2}},
          .medium = {{{1031, 2, 1}},
                     {{2, 523, 1}},
                     {{67, 67, 3}},
                     {{70, 37, 4}},
                     {{210, 140, 1}, picture_variant}},
          .large = {{{509, 401, 4}},
                    {{1021, 1031, 4}},
                    {{2560, 2048, 3}},
                    {{4099, 4097, 3}},
                    {{8192, 8192, 3}}}};
}

Work work(const Shape& shape) {
  const double pixels = shape.sizes[0] * shape.sizes[1];
  const double weights = std::pow(2 * shape.sizes[2] + 1, 2);
  return {.bytes = 8 * pixels + 4 * weights, .flops = 2 * weights * pixels};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  const int radius = shape.sizes[2];
  const int side = 2 * radius + 1;
  const auto draw =
      shape.variant == "whole numbers" ? &Random::small_integer : &Random::signed_real;
  arguments.random<float>("input", {height, width}, draw);
  if (shape.variant == picture_variant) {
    // A blur, so that the result is still a picture.
    arguments.random<float>("filter", {side, side},
                            [=](Random& random) { return random.real(0.7, 1.3) / (side * side); });
  } else {
    arguments.random<float>("filter", {side, side}, draw);
  }
  arguments.output("output", {height, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
  arguments.scalar("radius", radius);
}

SlidingFilter job_of(const Arguments& arguments) {
  return {.input = arguments.input<float>("input"),
          .filter = arguments.input<float>("filter"),
          .width = arguments.scalar<int>("width"),
          .height = arguments.scalar<int>("height"),
          .radius_x = arguments.scalar<int>("radius"),
          .radius_y = arguments.scalar<int>("radius")};
}

std::vector<Answer> answers(const Arguments& arguments) {
  return {job_of(arguments).answer()};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  job_of(arguments).run_on_cpu(arguments.output<float>("output"), cpu);
}

const RegisteredProblem problem({"convolution", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
