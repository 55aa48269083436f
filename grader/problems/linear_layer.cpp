// output[request][row] = the dot product of weights[row] and input[request], for a small batch.
#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"weights", Type::f32, Role::input},
                         {"input", Type::f32, Role::input},
                         {"output", Type::f32, Role::output},
                         {"batch", Type::i32, Role::scalar},
                         {"rows", Type::i32, Role::scalar},
                         {"columns", Type::i32, Role::scalar}},
          .sizes = {{"batch", 1, 8}, {"rows", 1, 16384}, {"columns", 1, 4096}},
          .golden = {{2, 3, 4}},
          .small =
              {{{1, 1, 1}}, {{1, 5, 3}}, {{8, 8, 32}}, {{3, 33, 31}}, {{7, 2, 257}}, {{5, 17, 67}}},
          .counted = {{8, 64, 512}},
          .medium = {{{8, 3, 4093}}, {{2, 1031, 5}}, {{6, 131, 1021}}},
          .large = {{{1, 1024, 1024}, "alone"},
                    {{1, 4099, 2039}, "alone"},
                    {{1, 11008, 4096}, "alone"},
                    {{8, 1024, 1024}, "batched"},
                    {{7, 4099, 2039}, "batched"},
                    {{8, 11008, 4096}, "batched"}}};
}

Work work(const Shape& shape) {
  const double batch = shape.sizes[0];
  const double rows = shape.sizes[1];
  const double columns = shape.sizes[2];
  return {.bytes = 4 * (rows * columns + batch * (rows + columns)),
          .flops = 2 * batch * rows * columns};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int batch = shape.sizes[0];
  const int rows = shape.sizes[1];
  const int columns = shape.sizes[2];
  arguments.random<float>("weights", {rows, columns}, &Random::signed_real);
  arguments.random<float>("input", {batch, columns}, &Random::signed_real);
  arguments.output("output", {batch, rows});
  arguments.scalar("batch", batch);
  arguments.scalar("rows", rows);
  arguments.scalar("columns", columns);
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto weights = arguments.input<float>("weights");
  const auto input = arguments.input<float>("input");
  const std::size_t rows = arguments.scalar<int>("rows");
  const std::size_t columns = arguments.scalar<int>("columns");
  return {{"output", [=](std::size_t index) {
             const float* row = &weights[index % rows * columns];
             const float* request = &input[index / rows * columns];
             TermSum sum;
             for (std::size_t i = 0; i < columns; ++i) sum.add(double{row[i]} * request[i]);
             return sum.expected();
           }}};
}

PMPP_VECTORISED float dot(const float* a, const float* b, std::size_t n) {
  float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
  for (std::size_t i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto weights = arguments.input<float>("weights");
  const auto input = arguments.input<float>("input");
  const auto output = arguments.output<float>("output");
  const std::size_t rows = arguments.scalar<int>("rows");
  const std::size_t columns = arguments.scalar<int>("columns");
  cpu.for_range(rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t request = 0; request < output.size() / rows; ++request) {
        output[request * rows + row] =
            dot(&weights[row * columns], &input[request * columns], columns);
      }
    }
  });
}

const RegisteredProblem problem({"linear-layer", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
