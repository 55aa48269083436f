#include "grader/problems/sparse_product.hpp"

#include "grader/problems/shuffle.hpp"

namespace pmpp::sparse {
namespace {

// Each row's share of the entries, from the longest row to the shortest.
std::vector<double> row_weights(int rows, bool skewed) {
  std::vector<double> weights(rows);
  for (int rank = 0; rank < rows; ++rank) {
    const double quantile = (rank + 1.0) / rows;
    weights[rank] =
        skewed ? std::max(1 / std::cbrt(quantile * quantile) - 1.1, 1e-9) : 1.25 - quantile / 2;
  }
  return weights;
}

std::vector<int> draw_row_starts(const Shape& shape, Random& random) {
  const int rows = shape.sizes[0];
  const std::int64_t width = shape.sizes[1];
  const std::int64_t entries = std::min(shape.sizes[2], rows * width);
  std::vector<double> shares = row_weights(rows, shape.variant == "skewed");
  std::partial_sum(shares.begin(), shares.end(), shares.begin());

  const std::vector<int> row_of_rank = shuffled_indices(rows, random);
  std::vector<int> starts(rows + 1);
  std::int64_t given = 0;
  for (int rank = 0; rank < rows; ++rank) {
    const std::int64_t due = std::llround(entries * shares[rank] / shares.back());
    const std::int64_t least = entries - (rows - 1 - rank) * width;
    const std::int64_t length = std::min(std::max(due, least) - given, width);
    starts[row_of_rank[rank] + 1] = length;
    given += length;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

}  // namespace

// Columns lie in a band round the diagonal in both variants, so only the rows' lengths differ.
Pattern draw_pattern(const Shape& shape, Random& random) {
  Pattern pattern{draw_row_starts(shape, random)};
  pattern.columns.resize(pattern.row_starts.back());
  const int rows = pattern.rows();
  const std::int64_t width = shape.sizes[1];
  const std::uint64_t seed = random.bits();
#pragma omp parallel for schedule(dynamic, 4096) if (pattern.is_large())
  for (int row = 0; row < rows; ++row) {
    Random source(Random(seed + row).bits());
    const std::int64_t length = pattern.length(row);
    const std::int64_t band = std::min(width, std::max<std::int64_t>(256, 4 * length));
    const auto first = std::clamp<std::int64_t>(row * width / rows - band / 2, 0, width - band);
    for (std::int64_t i = 0; i < length; ++i) {
      pattern.columns[pattern.row_starts[row] + i] =
          first + source.integer(i * band / length, (i + 1) * band / length - 1);
    }
  }
  return pattern;
}

Description describe_product(std::vector<Parameter> arrays,
                             const std::vector<std::string>& scalars) {
  arrays.insert(arrays.end(), {{"x", Type::f32, Role::input},
                               {"y", Type::f32, Role::output},
                               {"m", Type::i32, Role::scalar},
                               {"n", Type::i32, Role::scalar}});
  for (const std::string& name : scalars) arrays.push_back({name, Type::i32, Role::scalar});
  return {.parameters = std::move(arrays),
          .sizes = {{"m", 1, 1 << 21}, {"n", 1, 1 << 21}, {"nonzeros", 1, 1 << 25}},
          .golden = {{4, 5, 7}, "skewed"},
          .small = {{{1, 1, 1}, "regular"},
                    {{3, 40, 64}, "regular"},
                    {{33, 17, 130}, "skewed"},
                    {{256, 256, 1024}, "regular"},
                    {{257, 300, 2048}, "skewed"},
                    {{700, 9, 41}, "skewed"},
                    {{3, 900, 1031}, "skewed"}},
          .counted = {{1024, 1024, 1 << 14}, "regular"},
          .medium = {{{5, 40009, 50021}, "skewed"},
                     {{70001, 257, 4099}, "skewed"},
                     {{16381, 16411, 1 << 18}, "skewed"},
                     {{16411, 16381, (1 << 18) + 3}, "regular"}},
          .large = {{{262147, 262139, (1 << 22) + 15}, "regular"},
                    {{1 << 21, 1 << 21, 1 << 25}, "regular"},
                    {{262147, 262139, (1 << 22) + 15}, "skewed"},
                    {{1 << 21, 1 << 21, 1 << 25}, "skewed"}}};
}

// The same for every format, so that their rates can be compared: padding is no useful traffic.
Work product_work(const Shape& shape) {
  const double m = shape.sizes[0];
  const double n = shape.sizes[1];
  const double nonzeros = shape.sizes[2];
  return {.bytes = 8 * nonzeros + 8 * m + 4 * n, .flops = 2 * nonzeros};
}

bool is_exact(const Shape& shape) {
  return shape.sizes[2] > (1 << 14);
}

void add_values(const Shape& shape, CaseBuilder& arguments, std::string_view name,
                const Extents& extents) {
  arguments.random<float>(name, extents,
                          is_exact(shape) ? &Random::small_integer : &Random::signed_real);
}

void add_indices(CaseBuilder& arguments, std::string_view name, const std::vector<int>& indices) {
  std::ranges::copy(indices, arguments.fixed<int>(name, {std::ssize(indices)}).begin());
}

void add_vectors(const Shape& shape, CaseBuilder& arguments) {
  add_values(shape, arguments, "x", {shape.sizes[1]});
  arguments.output("y", {shape.sizes[0]});
  arguments.scalar<int>("m", shape.sizes[0]);
  arguments.scalar<int>("n", shape.sizes[1]);
}

std::optional<Mistake> diagnose_empty_rows(const WrongResults& wrong,
                                           const std::function<RowSum(std::size_t row)>& row_sum) {
  for (std::size_t row = 0; row < wrong.actual.size(); ++row) {
    const Expected& expected = wrong.expected[row];
    const bool is_right = std::abs(wrong.actual[row] - expected.value) <= expected.tolerance;
    if (!is_right && row_sum(row).terms > 0) return std::nullopt;
  }
  return Mistake{"empty-rows",
                 "Every wrong element belongs to a row with no entries. A row may be empty, and "
                 "its element of y must still be written. What does your code do for such a row?"};
}

Entries Entries::of_row(int row) const {
  const auto [begin, end] = std::equal_range(rows.begin(), rows.end(), row);
  const std::size_t first = begin - rows.begin();
  const std::size_t count = end - begin;
  return {rows.subspan(first, count), columns.subspan(first, count), values.subspan(first, count)};
}

void Entries::add_product(std::span<const float> x, std::span<float> y, CpuRun& cpu) const {
  const bool alone = cpu.threads() == 1;
  cpu.for_range(rows.size(), [&](std::size_t i, std::size_t end) {
    while (i < end) {
      const int row = rows[i];
      float sum = 0;
      for (; i < end && rows[i] == row; ++i) sum += values[i] * x[columns[i]];
      float& total = y[row];
      if (alone) {
        total += sum;
        continue;
      }
#pragma omp atomic
      total += sum;
    }
  });
}

}  // namespace pmpp::sparse
