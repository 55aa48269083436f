// y = A x, with each row's first entries in a column-major ELL table and the rest in COO form.
#include "grader/problems/sparse_product.hpp"

namespace pmpp::sparse {
namespace {

constexpr int padding = -1;

Description describe() {
  return describe_product({{"ell_columns", Type::i32, Role::input},
                           {"ell_values", Type::f32, Role::input},
                           {"coo_rows", Type::i32, Role::input},
                           {"coo_columns", Type::i32, Role::input},
                           {"coo_values", Type::f32, Role::input}},
                          {"width", "overflow"});
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const Pattern pattern = draw_pattern(shape, arguments.generator());
  const int m = pattern.rows();
  // Just wide enough for every row of a regular matrix.
  const int width = std::ceil(1.25 * pattern.columns.size() / m) + 1;
  const auto ell_columns = arguments.fixed<int>("ell_columns", {width, m});
  std::vector<int> before(m + 1);  // how many entries overflow the rows above
  for (int row = 0; row < m; ++row)
    before[row + 1] = before[row] + std::max(pattern.length(row) - width, 0);
  arguments.scalar("width", width);
  arguments.scalar("overflow", before.back());
  const int count = std::max(before.back(), 1);  // no argument can be an empty array
  const auto coo_rows = arguments.fixed<int>("coo_rows", {count});
  const auto coo_columns = arguments.fixed<int>("coo_columns", {count});
  coo_rows[0] = coo_columns[0] = 0;
#pragma omp parallel for schedule(dynamic, 4096) if (pattern.is_large())
  for (int row = 0; row < m; ++row) {
    const int* columns = pattern.columns.data() + pattern.row_starts[row];
    for (int slot = 0; slot < width; ++slot)
      ell_columns[slot * m + row] = slot < pattern.length(row) ? columns[slot] : padding;
    for (int slot = width; slot < pattern.length(row); ++slot) {
      coo_rows[before[row] + slot - width] = row;
      coo_columns[before[row] + slot - width] = columns[slot];
    }
  }
  add_values(shape, arguments, "ell_values", {width, m});
  add_values(shape, arguments, "coo_values", {count});
  add_vectors(shape, arguments);
}

struct Hybrid {
  explicit Hybrid(const Arguments& arguments)
      : columns(arguments.input<int>("ell_columns")),
        values(arguments.input<float>("ell_values")),
        x(arguments.input<float>("x")),
        m(arguments.scalar<int>("m")),
        width(arguments.scalar<int>("width")) {
    const int count = arguments.scalar<int>("overflow");
    overflow = {arguments.input<int>("coo_rows").first(count),
                arguments.input<int>("coo_columns").first(count),
                arguments.input<float>("coo_values").first(count)};
  }

  /// Code may pass over a slot whose column is below `least_column`, or stop there.
  RowSum table_sum(std::size_t first, std::size_t stride, bool stops = false,
                   int least_column = 0) const {
    RowSum sum;
    for (std::size_t slot = 0, i = first; slot < width; ++slot, i += stride) {
      if (columns[i] < least_column && stops) break;
      if (columns[i] >= least_column) sum.add(values[i], x[columns[i]]);
    }
    return sum;
  }

  RowSum with_overflow(std::size_t row, RowSum sum) const {
    const Entries rest = overflow.of_row(row);
    for (std::size_t i = 0; i < rest.rows.size(); ++i) sum.add(rest.values[i], x[rest.columns[i]]);
    return sum;
  }

  RowSum row_sum(std::size_t row) const { return with_overflow(row, table_sum(row, m)); }

  std::span<const int> columns;
  std::span<const float> values;
  std::span<const float> x;
  std::size_t m;
  std::size_t width;
  Entries overflow;
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Hybrid matrix(wrong.arguments);
  if (wrong.follow([&](std::size_t row) { return matrix.table_sum(row, matrix.m).sum; })) {
    return Mistake{"overflow-lost",
                   "y holds the ELL part alone. Is the COO part added, and does anything "
                   "overwrite y after that?"};
  }
  if (wrong.follow([&](std::size_t row) {
        RowSum sum = matrix.row_sum(row);
        for (std::size_t i = row; i < matrix.columns.size(); i += matrix.m) {
          if (matrix.columns[i] == padding) sum.add(matrix.values[i], matrix.x[0]);
        }
        return sum.sum;
      })) {
    return Mistake{"padding-counted",
                   "Short rows also have their padding added in, as if it lay in column 0. A row "
                   "stops at its first padding slot, whose value need not be zero."};
  }
  const auto reads_table = [&](std::size_t row_stride, std::size_t slot_stride, int least_column) {
    return std::ranges::any_of(std::array{false, true}, [&](bool stops) {
      return wrong.follow([&](std::size_t row) {
        return matrix
            .with_overflow(row,
                           matrix.table_sum(row * row_stride, slot_stride, stops, least_column))
            .sum;
      });
    });
  };
  if (reads_table(1, matrix.m, 1)) {
    return Mistake{"column-zero-skipped",
                   "Entries in column 0 are taken for padding. Only -1 marks that."};
  }
  if (reads_table(matrix.width, 1, 0)) {
    return Mistake{"row-major-table",
                   "You read the table as if each row's slots lay side by side. It holds slot 0 "
                   "of every row first: how far apart are two slots of one row?"};
  }
  return diagnose_empty_rows(wrong, [&](std::size_t row) { return matrix.row_sum(row); });
}

std::vector<Answer> answers(const Arguments& arguments) {
  const auto at = [matrix = Hybrid(arguments), exact = is_exact(arguments.shape)](std::size_t row) {
    return matrix.row_sum(row).expected(exact);
  };
  return {{.output = "y", .at = at, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Hybrid matrix(arguments);
  const auto y = arguments.output<float>("y");
  constexpr std::size_t panel = 1024;  // rows whose part of x and y stays in the cache
  cpu.for_range(matrix.m, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += panel) {
      for (std::size_t slot = 0; slot < matrix.width; ++slot) {
        for (std::size_t row = first; row < std::min(first + panel, end); ++row) {
          const std::size_t i = slot * matrix.m + row;
          if (matrix.columns[i] != padding)
            y[row] += matrix.values[i] * matrix.x[matrix.columns[i]];
        }
      }
    }
  });
  matrix.overflow.add_product(matrix.x, y, cpu);
}

const RegisteredProblem problem({"spmv-hybrid", describe, product_work, generate, answers,
                                 run_on_cpu});

}  // namespace
}  // namespace pmpp::sparse
