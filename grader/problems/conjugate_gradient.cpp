// Solves A x = b for a sparse, symmetric, positive definite matrix in CSR form.
#include <cstdio>
#include <future>

#include "grader/problems/graph.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

// Solvers aim at the first. The residual that they track drifts from the true one, so that gets
// the second.
constexpr double aimed_residual = 1e-5;
constexpr double allowed_residual = 5e-5;

Description describe() {
  return {.parameters = {{"row_starts", Type::i32, Role::input},
                         {"columns", Type::i32, Role::input},
                         {"values", Type::f32, Role::input},
                         {"b", Type::f32, Role::input},
                         {"x", Type::f32, Role::output},
                         {"n", Type::i32, Role::scalar},
                         {"nonzeros", Type::i32, Role::scalar}},
          .sizes = {{"n", 2, 1 << 20}},
          .golden = {{4}, "road"},
          .small = {{{2}, "road"}, {{19}, "power-law"}, {{67}, "road"}},
          .counted = {{521}, "road"},
          .medium = {{{1031}, "power-law"}, {{4099}, "road"}},
          .large = {{{(1 << 17) + 29}, "road"},
                    {{1 << 20}, "road"},
                    {{(1 << 14) + 27}, "power-law"},
                    {{(1 << 17) + 29}, "power-law"},
                    {{1 << 20}, "power-law"}}};
}

// Each step is a product, two dot products and three updates.
Work work(const Shape& shape) {
  constexpr double usual_steps = 30;
  const double n = shape.sizes[0];
  const double nonzeros = n * (average_degree(shape.variant) + 1);
  return {.bytes = 8 * nonzeros + 12 * n, .flops = usual_steps * (2 * nonzeros + 10 * n)};
}

// Heat flow on a graph. A vertex's links add up to less than 1 and each vertex leaks a little, so
// the eigenvalues lie between `leak` and 2 + `leak` at every size.
void generate(const Shape& shape, CaseBuilder& arguments) {
  constexpr double leak = 1.0 / 16;
  const int n = shape.sizes[0];
  const Graph graph = draw_graph(n, shape.variant, arguments.generator());
  const int nonzeros = graph.starts.back() + n;
  const auto starts = arguments.fixed<int>("row_starts", {n + 1});
  const auto columns = arguments.fixed<int>("columns", {nonzeros});
  const auto values = arguments.fixed<float>("values", {nonzeros});
  const std::uint64_t seed = arguments.generator().bits();
  for (int row = 0; row <= n; ++row) starts[row] = graph.starts[row] + row;
#pragma omp parallel for if (n > (1 << 16))
  for (int row = 0; row < n; ++row) {
    int diagonal = starts[row];
    double total = leak;
    for (int i = graph.starts[row]; i < graph.starts[row + 1]; ++i) {
      const int column = graph.neighbours[i];
      Random link(seed + std::int64_t{n} * std::min(row, column) + std::max(row, column));
      const int place = i + row + (column > row ? 1 : 0);
      if (column < row) ++diagonal;
      columns[place] = column;
      values[place] = -link.real(0.5, 1) / std::max(graph.degree(row), graph.degree(column));
      total -= values[place];
    }
    columns[diagonal] = row;
    values[diagonal] = total;
  }
  arguments.random<float>("b", {n}, &Random::signed_real);
  arguments.output("x", {n});
  arguments.scalar("n", n);
  arguments.scalar("nonzeros", nonzeros);
}

struct LinearSystem {
  explicit LinearSystem(const Arguments& arguments)
      : starts(arguments.input<int>("row_starts")),
        columns(arguments.input<int>("columns")),
        values(arguments.input<float>("values")),
        b(arguments.input<float>("b")) {}

  template <class Real, class Element>
  Real row_times(std::size_t row, const Element* vector) const {
    Real sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; ++i) sum += Real{values[i]} * vector[columns[i]];
    return sum;
  }

  /// |b - A x| / |b|
  double relative_residual(std::span<const float> x) const {
    double residual = 0;
    double whole = 0;
#pragma omp parallel for reduction(+ : residual, whole) if (b.size() > (1 << 16))
    for (std::size_t row = 0; row < b.size(); ++row) {
      const double rest = b[row] - row_times<double>(row, x.data());
      residual += rest * rest;
      whole += b[row] * b[row];
    }
    return std::sqrt(residual / whole);
  }

  /// `x` starts as zeros.
  template <class Real>
  void solve(std::span<Real> x, double residual, int threads) const {
    const std::size_t n = b.size();
    std::vector<Real> r(b.begin(), b.end());
    std::vector<Real> p = r;
    std::vector<Real> q(n);
    double rr = 0;
    for (const Real element : r) rr += element * element;
    for (const double goal = residual * residual * rr; rr > goal;) {
      double pq = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : pq)
      for (std::size_t i = 0; i < n; ++i) {
        q[i] = row_times<Real>(i, p.data());
        pq += p[i] * q[i];
      }
      const Real alpha = rr / pq;
      double next_rr = 0;
#pragma omp parallel for simd num_threads(threads) reduction(+ : next_rr)
      for (std::size_t i = 0; i < n; ++i) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        next_rr += r[i] * r[i];
      }
      const Real beta = next_rr / rr;
      rr = next_rr;
#pragma omp parallel for simd num_threads(threads)
      for (std::size_t i = 0; i < n; ++i) p[i] = r[i] + beta * p[i];
    }
  }

  std::span<const int> starts;
  std::span<const int> columns;
  std::span<const float> values;
  std::span<const float> b;
};

std::string judge_residual(const Arguments& results) {
  const double residual = LinearSystem(results).relative_residual(results.output<float>("x"));
  if (residual <= allowed_residual) return {};
  if (!std::isfinite(residual)) return "x holds a NaN or an infinity.";
  char text[128];
  std::snprintf(text, sizeof text,
                "x is no solution: |b - A x| is %.2g times |b|. The limit is %.0e times.", residual,
                allowed_residual);
  return text;
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const double residual =
      LinearSystem(wrong.arguments).relative_residual(wrong.arguments.output<float>("x"));
  if (residual < 0.01) {
    return Mistake{"nearly-solved",
                   "x is close to the solution, so the method works. Does it stop too soon, or "
                   "lose precision? Remember that r . r is the square of r's length."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  // Large cases never ask for the example.
  const auto example = std::async(std::launch::deferred, [system = LinearSystem(arguments)] {
                         std::vector<double> x(system.b.size());
                         system.solve<double>(x, 1e-12, 1);
                         return x;
                       }).share();
  const auto at = [example](std::size_t i) { return Expected{example.get()[i], 1e-3}; };
  return {{.output = "x", .at = at, .property = judge_residual, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  LinearSystem(arguments).solve(arguments.output<float>("x"), aimed_residual, cpu.threads());
}

const RegisteredProblem problem({"conjugate-gradient", describe, work, generate, answers,
                                 run_on_cpu});

}  // namespace
}  // namespace pmpp
