// c = a b for row-major matrices: a is m x k, b is k x n, and c is m x n.
// "matmul-half" is the same with inputs that half precision holds exactly, for tensor cores.
#include "grader/problems/matmul_mistakes.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"a", Type::f32, Role::input},
                         {"b", Type::f32, Role::input},
                         {"c", Type::f32, Role::output},
                         {"m", Type::i32, Role::scalar},
                         {"n", Type::i32, Role::scalar},
                         {"k", Type::i32, Role::scalar}},
          .sizes = {{"m", 1, 4096}, {"n", 1, 4096}, {"k", 1, 4096}},
          .golden = {{3, 4, 2}},
          .small = {{{1, 1, 1}},
                    {{2, 1, 3}},
                    {{16, 16, 16}},
                    {{15, 17, 31}},
                    {{21, 21, 21}},
                    {{32, 32, 32}},
                    {{33, 7, 17}},
                    {{7, 33, 17}},
                    {{5, 3, 67}},
                    {{33, 35, 34}}},
          .counted = {{128, 128, 64}},
          .medium = {{{9, 5, 4093}, "exact"}, {{132, 136, 44}}, {{257, 129, 193}}},
          .large = {{{384, 384, 384}},
                    {{768, 640, 512}},
                    {{1031, 1021, 1033}},
                    {{2048, 2048, 2048}},
                    {{4096, 4096, 4096}}}};
}

Work work(const Shape& shape) {
  const double m = shape.sizes[0];
  const double n = shape.sizes[1];
  const double k = shape.sizes[2];
  return {.bytes = 4 * (m * k + k * n + m * n), .flops = 2 * m * n * k};
}

template <class Draw>
void add_arguments(const Shape& shape, CaseBuilder& arguments, Draw draw) {
  const int m = shape.sizes[0];
  const int n = shape.sizes[1];
  const int k = shape.sizes[2];
  arguments.random<float>("a", {m, k}, draw);
  arguments.random<float>("b", {k, n}, draw);
  arguments.output("c", {m, n});
  arguments.scalar("m", m);
  arguments.scalar("n", n);
  arguments.scalar("k", k);
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  add_arguments(shape, arguments,
                shape.variant == "exact" ? &Random::small_integer : &Random::signed_real);
}

// Products of 64ths add up exactly in float, also on tensor cores, which do not round to nearest.
void generate_for_half(const Shape& shape, CaseBuilder& arguments) {
  add_arguments(shape, arguments,
                [](Random& random) { return std::round(64 * random.signed_real()) / 64; });
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto a = arguments.input<float>("a");
  const auto b = arguments.input<float>("b");
  const std::size_t n = arguments.scalar<int>("n");
  const std::size_t k = arguments.scalar<int>("k");
  const bool exact = arguments.shape.variant == "exact";
  const auto at = [=](std::size_t index) {
    const float* row = &a[index / n * k];
    const float* column = &b[index % n];
    double sum = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < k; ++i) {
      const double product = double{row[i]} * column[i * n];
      sum += product;
      magnitude += std::abs(product);
    }
    return Expected{sum, exact ? 0 : sum_tolerance(k, magnitude)};
  };
  return {{.output = "c", .at = at, .diagnose = diagnose_product}};
}

// Works through b in panels that stay in the cache while every row of a uses them.
PMPP_VECTORISED void multiply(const float* a, const float* b, float* __restrict c, std::size_t rows,
                              std::size_t n, std::size_t k) {
  constexpr std::size_t panel = 32;
  for (std::size_t first = 0; first < k; first += panel) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = first; i < std::min(first + panel, k); ++i) {
        const float factor = a[row * k + i];
        for (std::size_t column = 0; column < n; ++column)
          c[row * n + column] += factor * b[i * n + column];
      }
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto a = arguments.input<float>("a");
  const auto b = arguments.input<float>("b");
  const auto c = arguments.output<float>("c");
  const std::size_t n = arguments.scalar<int>("n");
  const std::size_t k = arguments.scalar<int>("k");
  cpu.for_range(c.size() / n, [&](std::size_t begin, std::size_t end) {
    multiply(&a[begin * k], b.data(), &c[begin * n], end - begin, n, k);
  });
}

const RegisteredProblem problem({"matmul", describe, work, generate, answers, run_on_cpu});
const RegisteredProblem half({"matmul-half", describe, work, generate_for_half, answers,
                              run_on_cpu});

}  // namespace
}  // namespace pmpp
