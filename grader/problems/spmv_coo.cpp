// y = A x for a sparse matrix in COO form.
#include "grader/problems/shuffle.hpp"
#include "grader/problems/sparse_product.hpp"

namespace pmpp::sparse {
namespace {

// Small cases prove that no order is assumed. Timed ones go row by row, as the other formats do.
bool is_sorted(const Shape& shape) {
  return is_exact(shape);
}

Description describe() {
  return describe_product({{"rows", Type::i32, Role::input},
                           {"columns", Type::i32, Role::input},
                           {"values", Type::f32, Role::input}},
                          {"nonzeros"});
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const Pattern pattern = draw_pattern(shape, arguments.generator());
  const int nonzeros = pattern.row_starts.back();
  const std::vector<int> places =
      shuffled_indices(is_sorted(shape) ? 0 : nonzeros, arguments.generator());
  const auto rows = arguments.fixed<int>("rows", {nonzeros});
  const auto columns = arguments.fixed<int>("columns", {nonzeros});
#pragma omp parallel for if (pattern.is_large())
  for (int row = 0; row < pattern.rows(); ++row) {
    for (int i = pattern.row_starts[row]; i < pattern.row_starts[row + 1]; ++i) {
      const int place = places.empty() ? i : places[i];
      rows[place] = row;
      columns[place] = pattern.columns[i];
    }
  }
  add_values(shape, arguments, "values", {nonzeros});
  add_vectors(shape, arguments);
  arguments.scalar("nonzeros", nonzeros);
}

Entries entries_of(const Arguments& arguments) {
  return {arguments.input<int>("rows"), arguments.input<int>("columns"),
          arguments.input<float>("values")};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Entries all = entries_of(arguments);
  const auto x = arguments.input<float>("x");
  const bool sorted = is_sorted(arguments.shape);
  const bool exact = is_exact(arguments.shape);
  return {{"y", [=](std::size_t index) {
             const int row = static_cast<int>(index);
             const Entries near = sorted ? all.of_row(row) : all;
             RowSum sum;
             for (std::size_t i = 0; i < near.rows.size(); ++i) {
               if (near.rows[i] == row) sum.add(near.values[i], x[near.columns[i]]);
             }
             return sum.expected(exact);
           }}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  entries_of(arguments).add_product(arguments.input<float>("x"), arguments.output<float>("y"), cpu);
}

const RegisteredProblem problem({"spmv-coo", describe, product_work, generate, answers,
                                 run_on_cpu});

}  // namespace
}  // namespace pmpp::sparse
