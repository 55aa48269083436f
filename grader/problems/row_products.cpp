// c[i][j] = row i of a times row j of b, which is a times the transpose of b. All are row-major:
// a is m x k, b is n x k, and c is m x n.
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
          .sizes = {{"m", 1, 2048}, {"n", 1, 2048}, {"k", 1, 2048}},
          .golden = {{3, 4, 2}},
          .small = {{{1, 1, 1}}, {{21, 21, 21}}, {{32, 32, 32}}, {{33, 7, 17}}, {{7, 35, 67}}},
          .counted = {{64, 96, 32}},
          .medium = {{{3, 5, 2039}}, {{67, 101, 97}}},
          .large = {{{160, 160, 160}},
                    {{320, 256, 384}},
                    {{640, 512, 640}},
                    {{1031, 1021, 1033}},
                    {{2048, 2048, 2048}}}};
}

Work work(const Shape& shape) {
  const double rows_of_a = shape.sizes[0];
  const double rows_of_b = shape.sizes[1];
  const double length = shape.sizes[2];
  const double products = rows_of_a * rows_of_b;
  return {.bytes = 4 * ((rows_of_a + rows_of_b) * length + products),
          .flops = 2 * products * length};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int m = shape.sizes[0];
  const int n = shape.sizes[1];
  const int k = shape.sizes[2];
  arguments.random<float>("a", {m, k}, &Random::signed_real);
  arguments.random<float>("b", {n, k}, &Random::signed_real);
  arguments.output("c", {m, n});
  arguments.scalar("m", m);
  arguments.scalar("n", n);
  arguments.scalar("k", k);
}

// Takes k values of `left`, and every `step`th value of `right`.
Expected dot_product(const float* left, const float* right, std::size_t step, std::size_t k) {
  double sum = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < k; ++i) {
    const double product = double{left[i]} * right[i * step];
    sum += product;
    magnitude += std::abs(product);
  }
  return {sum, sum_tolerance(k, magnitude)};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto a = arguments.input<float>("a");
  const auto b = arguments.input<float>("b");
  const std::size_t n = arguments.scalar<int>("n");
  const std::size_t k = arguments.scalar<int>("k");
  const auto at = [=](std::size_t i) { return dot_product(&a[i / n * k], &b[i % n * k], 1, k); };
  const auto plain = [=](std::size_t i) {
    return dot_product(&a[i / n * k], &b[i % n], n, k).value;
  };
  const auto cut_short = [=](std::size_t i) {
    return dot_product(&a[i / n * k], &b[i % n * k], 1, k - 1).value;
  };
  const auto diagnose = [=](const WrongResults& wrong) -> std::optional<Mistake> {
    // One term after whole tiles is just as likely a partial tile that was dropped.
    if (k % 8 != 1 && wrong.follow(cut_short)) return last_term_dropped();
    if (!wrong.follow(plain)) return std::nullopt;
    return Mistake{"plain-product",
                   "c is the ordinary product, with b read as k rows of n. Here b has n rows of k, "
                   "and an element of c comes from a row of a and a row of b."};
  };
  return {{.output = "c", .at = at, .diagnose = diagnose}};
}

// Four rows of a at a time share each load of b.
PMPP_VECTORISED void multiply(const float* a, const float* b, float* c, std::size_t rows,
                              std::size_t n, std::size_t k) {
  for (std::size_t top = 0; top < rows; top += 4) {
    const auto row = [&](std::size_t i) { return std::min(top + i, rows - 1); };
    const float* left[] = {a + row(0) * k, a + row(1) * k, a + row(2) * k, a + row(3) * k};
    for (std::size_t column = 0; column < n; ++column) {
      const float* right = b + column * k;
      float first = 0;
      float second = 0;
      float third = 0;
      float fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
      for (std::size_t i = 0; i < k; ++i) {
        first += left[0][i] * right[i];
        second += left[1][i] * right[i];
        third += left[2][i] * right[i];
        fourth += left[3][i] * right[i];
      }
      c[row(0) * n + column] = first;
      c[row(1) * n + column] = second;
      c[row(2) * n + column] = third;
      c[row(3) * n + column] = fourth;
    }
  }
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const auto a = arguments.input<float>("a");
  const auto b = arguments.input<float>("b");
  const auto c = arguments.output<float>("c");
  const std::size_t n = arguments.scalar<int>("n");
  const std::size_t k = arguments.scalar<int>("k");
  cpu.for_range(a.size() / k, [&](std::size_t begin, std::size_t end) {
    multiply(&a[begin * k], b.data(), &c[begin * n], end - begin, n, k);
  });
}

const RegisteredProblem problem({"row-products", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
