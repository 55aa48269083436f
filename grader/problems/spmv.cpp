// y = A x for a sparse matrix in CSR form.
#include "grader/problems/sparse_product.hpp"

namespace pmpp::sparse {
namespace {

Description describe() {
  return describe_product({{"row_starts", Type::i32, Role::input},
                           {"columns", Type::i32, Role::input},
                           {"values", Type::f32, Role::input}},
                          {"nonzeros"});
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const Pattern pattern = draw_pattern(shape, arguments.generator());
  const int nonzeros = pattern.row_starts.back();
  add_indices(arguments, "row_starts", pattern.row_starts);
  add_indices(arguments, "columns", pattern.columns);
  add_values(shape, arguments, "values", {nonzeros});
  add_vectors(shape, arguments);
  arguments.scalar("nonzeros", nonzeros);
}

struct Csr {
  explicit Csr(const Arguments& arguments)
      : starts(arguments.input<int>("row_starts")),
        columns(arguments.input<int>("columns")),
        values(arguments.input<float>("values")),
        x(arguments.input<float>("x")) {}

  RowSum sum(int begin, int end) const {
    RowSum sum;
    for (int i = begin; i < std::min(end, starts.back()); ++i) sum.add(values[i], x[columns[i]]);
    return sum;
  }
  RowSum row_sum(std::size_t row) const { return sum(starts[row], starts[row + 1]); }

  std::span<const int> starts;
  std::span<const int> columns;
  std::span<const float> values;
  std::span<const float> x;
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  // Where most rows are empty, zeros would fit these formulas too.
  if (std::ranges::count(wrong.actual, 0.0) == std::ssize(wrong.actual)) return std::nullopt;
  const Csr csr(wrong.arguments);
  const auto rows_end_at = [&](auto end) {
    return wrong.follow([&](std::size_t row) { return csr.sum(csr.starts[row], end(row)).sum; });
  };
  if (rows_end_at([&](std::size_t row) { return csr.starts[row + 1] - 1; })) {
    return Mistake{"row-end",
                   "Each row lacks its last entry. A row stops exactly where the next one begins: "
                   "is row_starts[row + 1] its last entry, or the one after that?"};
  }
  if (rows_end_at([&](std::size_t row) { return csr.starts[row + 1] + 1; })) {
    return Mistake{"row-end",
                   "Each row also has the first entry of the next. A row stops exactly where the "
                   "next one begins, and may be empty."};
  }
  const int average = csr.values.size() / wrong.actual.size();
  if (rows_end_at([&](std::size_t row) { return csr.starts[row] + average; })) {
    return Mistake{"equal-rows",
                   "You gave every row nonzeros / m entries, but rows differ in length. Which "
                   "array says where a row stops?"};
  }
  return diagnose_empty_rows(wrong, [&](std::size_t row) { return csr.row_sum(row); });
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [csr = Csr(arguments), exact = is_exact(arguments.shape)](std::size_t row) {
    return csr.row_sum(row).expected(exact);
  };
  return {{.output = "y", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Csr csr(arguments);
  const auto y = arguments.output<float>("y");
  cpu.for_range(y.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      float sum = 0;
      for (int i = csr.starts[row]; i < csr.starts[row + 1]; ++i)
        sum += csr.values[i] * csr.x[csr.columns[i]];
      y[row] = sum;
    }
  });
}

const RegisteredProblem problem({"spmv", describe, product_work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp::sparse
