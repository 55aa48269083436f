// front[y][z][x] = scan[z][y][x]: a volume cut into slices along another axis.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"scan", Type::f32, Role::input},
                         {"front", Type::f32, Role::output},
                         {"width", Type::i32, Role::scalar},
                         {"height", Type::i32, Role::scalar},
                         {"depth", Type::i32, Role::scalar}},
          .sizes = {{"width", 1, 512}, {"height", 1, 512}, {"depth", 1, 512}},
          .golden = {{2, 3, 2}},
          .small = {{{1, 1, 1}},
                    {{4, 3, 2}},
                    {{5, 5, 5}},
                    {{1, 1, 67}},
                    {{8, 8, 8}},
                    {{3, 35, 5}},
                    {{3, 5, 35}},
                    {{32, 4, 8}},
                    {{33, 9, 7}}},
          .counted = {{32, 24, 16}},
          .medium = {{{512, 2, 3}}, {{2, 512, 3}}, {{3, 2, 512}}, {{67, 45, 37}}},
          .large = {{{160, 128, 128}}, {{263, 257, 251}}, {{512, 512, 256}}}};
}

Work work(const Shape& shape) {
  return {.bytes = 8.0 * shape.sizes[0] * shape.sizes[1] * shape.sizes[2]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int width = shape.sizes[0];
  const int height = shape.sizes[1];
  const int depth = shape.sizes[2];
  arguments.random<float>("scan", {depth, height, width},
                          [](Random& random) { return random.real(1, 100); });
  arguments.output("front", {height, depth, width});
  arguments.scalar("width", width);
  arguments.scalar("height", height);
  arguments.scalar("depth", depth);
}

// The row of the scan that a row of the front view is, both counted through all slices.
std::size_t source_row(std::size_t row, std::size_t height, std::size_t depth) {
  return row % depth * height + row / depth;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto scan = wrong.arguments.input<float>("scan");
  if (!wrong.follow([&](std::size_t i) { return scan[i]; })) return std::nullopt;
  return Mistake{"plain-copy",
                 "front is an exact copy of scan, so each voxel has the same index in both. In "
                 "front, which coordinate picks the slice, and how many rows has a slice?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto scan = arguments.input<float>("scan");
  const std::size_t width = arguments.scalar<int>("width");
  const std::size_t height = arguments.scalar<int>("height");
  const std::size_t depth = arguments.scalar<int>("depth");
  const auto at = [=](std::size_t i) {
    return Expected{scan[source_row(i / width, height, depth) * width + i % width]};
  };
  return {{.output = "front", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto scan = arguments.input<float>("scan");
  const auto front = arguments.output<float>("front");
  const std::size_t width = arguments.scalar<int>("width");
  const std::size_t height = arguments.scalar<int>("height");
  const std::size_t depth = arguments.scalar<int>("depth");
  cpu.for_range(height * depth, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      std::copy_n(&scan[source_row(row, height, depth) * width], width, &front[row * width]);
  });
}

const RegisteredProblem problem({"reslice", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
