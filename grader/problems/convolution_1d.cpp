// A filter of 2 * radius + 1 weights, applied to a signal. Short filters are one problem, and long
// ones, which call for a Fourier transform and its kind of rounding, another.
#include "grader/problems/sliding_filter.hpp"

namespace pmpp {
namespace {

std::vector<Parameter> parameters() {
  return {{"input", Type::f32, Role::input},
          {"filter", Type::f32, Role::input},
          {"output", Type::f32, Role::output},
          {"n", Type::i32, Role::scalar},
          {"radius", Type::i32, Role::scalar}};
}

Description describe_short() {
  return {
      .parameters = parameters(),
      .sizes = {{"n", 1, 1 << 26}, {"radius", 0, 16}},
      .golden = {{8, 1}, "whole numbers"},
      .small = {{{1, 1}}, {{3, 16}}, {{33, 0}}, {{255, 2}}, {{256, 5}}, {{257, 16}}, {{1031, 3}}},
      .counted = {{4096, 4}},
      .medium = {{{20011, 16}}, {{(1 << 17) + 5, 2}}},
      .large = {
          {{(1 << 19) + 1, 16}}, {{(1 << 22) + 4099, 4}}, {{(1 << 24) + 3, 4}}, {{1 << 26, 4}}}};
}

Description describe_long() {
  return {
      .parameters = parameters(),
      .sizes = {{"n", 1, 16'000'000}, {"radius", 0, 2048}},
      .golden = {{8, 1}, "whole numbers"},
      // A transform of n elements, or the next power of two, leaves no room in some of these.
      .small = {{{1, 1}}, {{3, 16}}, {{33, 0}}, {{256, 5}}, {{251, 100}}, {{1021, 31}}},
      .counted = {{4096, 64}},
      .medium = {{{8191, 2048}}},
      .large = {{{60'000, 2048}}, {{400'009, 2048}}, {{2'500'000, 2048}}, {{16'000'000, 2048}}}};
}

Work work_short(const Shape& shape) {
  const double n = shape.sizes[0];
  const double weights = 2 * shape.sizes[1] + 1;
  return {.bytes = 8 * n + 4 * weights, .flops = 2 * weights * n};
}

// Real transforms there and back, on pieces about as long as the filter.
Work work_long(const Shape& shape) {
  return {.bytes = work_short(shape).bytes,
          .flops = 5 * shape.sizes[0] * std::log2(2 * shape.sizes[1] + 2)};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  const int radius = shape.sizes[1];
  const auto draw =
      shape.variant == "whole numbers" ? &Random::small_integer : &Random::signed_real;
  arguments.random<float>("input", {n}, draw);
  arguments.random<float>("filter", {2 * radius + 1}, draw);
  arguments.output("output", {n});
  arguments.scalar("n", n);
  arguments.scalar("radius", radius);
}

SlidingFilter job_of(const Arguments& arguments) {
  return {.input = arguments.input<float>("input"),
          .filter = arguments.input<float>("filter"),
          .width = arguments.scalar<int>("n"),
          .height = 1,
          .radius_x = arguments.scalar<int>("radius")};
}

std::vector<Answer> answers_short(const Arguments& arguments) {
  return {job_of(arguments).answer()};
}

// A transform spreads its rounding over all outputs, in proportion to a typical one. The factor
// leaves room for lengths with large prime factors, which round worst.
std::vector<Answer> answers_long(const Arguments& arguments) {
  const SlidingFilter job = job_of(arguments);
  double squares = 0;
  for (const double weight : job.filter) squares += weight * weight;
  return {job.answer(512 * 0x1p-24 * std::sqrt(squares))};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  job_of(arguments).run_on_cpu(arguments.output<float>("output"), cpu);
}

const RegisteredProblem short_filter({"convolution-1d", describe_short, work_short, generate,
                                      answers_short, run_on_cpu});
const RegisteredProblem long_filter({"long-convolution", describe_long, work_long, generate,
                                     answers_long, run_on_cpu});

}  // namespace
}  // namespace pmpp
