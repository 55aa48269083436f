#pragma once

#include "grader/problems/problem.hpp"

// What the problems y = A x share, whatever format they store A in. Their sizes are m, n and
// nonzeros, and their variants "regular" and "skewed".
namespace pmpp::sparse {

/// Where a matrix's entries are, in CSR form. A row's columns ascend.
struct Pattern {
  std::vector<int> row_starts;
  std::vector<int> columns;

  int rows() const { return static_cast<int>(row_starts.size()) - 1; }
  bool is_large() const { return rows() > (1 << 16); }  // enough to share among cores
  int length(int row) const { return row_starts[row + 1] - row_starts[row]; }
};

Pattern draw_pattern(const Shape& shape, Random& random);

/// The parameters are `arrays`, then x, y, m and n, then the format's own whole-number `scalars`.
Description describe_product(std::vector<Parameter> arrays,
                             const std::vector<std::string>& scalars);
Work product_work(const Shape& shape);

/// Whether rows can be too long for any tolerance to show a dropped entry, so that sums are exact.
bool is_exact(const Shape& shape);
void add_values(const Shape& shape, CaseBuilder& arguments, std::string_view name,
                const Extents& extents);
void add_indices(CaseBuilder& arguments, std::string_view name, const std::vector<int>& indices);
/// Adds x, y, m and n.
void add_vectors(const Shape& shape, CaseBuilder& arguments);

/// One element of y, in double precision.
struct RowSum {
  double sum = 0;
  double magnitude = 0;
  int terms = 0;

  void add(double value, double x) {
    sum += value * x;
    magnitude += std::abs(value * x);
    ++terms;
  }
  Expected expected(bool exact) const { return {sum, exact ? 0 : sum_tolerance(terms, magnitude)}; }
};

/// Names the mistake if the rows without entries, and only they, are wrong.
std::optional<Mistake> diagnose_empty_rows(const WrongResults& wrong,
                                           const std::function<RowSum(std::size_t row)>& row_sum);

/// A matrix in COO form.
struct Entries {
  std::span<const int> rows;
  std::span<const int> columns;
  std::span<const float> values;

  /// The entries of one row, if `rows` is sorted.
  Entries of_row(int row) const;
  /// y += A x, as a CPU does it.
  void add_product(std::span<const float> x, std::span<float> y, CpuRun& cpu) const;
};

}  // namespace pmpp::sparse
