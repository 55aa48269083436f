// y = A x for a sparse matrix in jagged diagonal storage: rows sorted by length, column-major.
#include <numeric>

#include "grader/problems/sparse_product.hpp"

namespace pmpp::sparse {
namespace {

Description describe() {
  return describe_product({{"order", Type::i32, Role::input},
                           {"diagonal_starts", Type::i32, Role::input},
                           {"columns", Type::i32, Role::input},
                           {"values", Type::f32, Role::input}},
                          {"diagonals"});
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const Pattern pattern = draw_pattern(shape, arguments.generator());
  const int nonzeros = pattern.row_starts.back();
  std::vector<int> order(pattern.rows());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int one, int other) { return pattern.length(one) > pattern.length(other); });

  const int diagonals = pattern.length(order[0]);
  std::vector<int> starts(diagonals + 1);
  for (int diagonal = 0, rows = pattern.rows(); diagonal < diagonals; ++diagonal) {
    while (pattern.length(order[rows - 1]) <= diagonal) --rows;
    starts[diagonal + 1] = starts[diagonal] + rows;
  }
  const auto columns = arguments.fixed<int>("columns", {nonzeros});
#pragma omp parallel for schedule(dynamic, 1024) if (pattern.is_large())
  for (int rank = 0; rank < pattern.rows(); ++rank) {
    const int row = order[rank];
    for (int diagonal = 0; diagonal < pattern.length(row); ++diagonal)
      columns[starts[diagonal] + rank] = pattern.columns[pattern.row_starts[row] + diagonal];
  }
  add_indices(arguments, "order", order);
  add_indices(arguments, "diagonal_starts", starts);
  add_values(shape, arguments, "values", {nonzeros});
  add_vectors(shape, arguments);
  arguments.scalar("diagonals", diagonals);
}

struct Jds {
  explicit Jds(const Arguments& arguments)
      : order(arguments.input<int>("order")),
        starts(arguments.input<int>("diagonal_starts")),
        columns(arguments.input<int>("columns")),
        values(arguments.input<float>("values")),
        x(arguments.input<float>("x")) {}

  /// How many rows have an entry in this diagonal.
  std::size_t length(std::size_t diagonal) const {
    return diagonal + 1 < starts.size() ? starts[diagonal + 1] - starts[diagonal] : 0;
  }

  RowSum sum_of_rank(std::size_t rank) const {
    RowSum sum;
    for (std::size_t diagonal = 0; rank < length(diagonal); ++diagonal) {
      const std::size_t i = starts[diagonal] + rank;
      sum.add(values[i], x[columns[i]]);
    }
    return sum;
  }

  std::vector<int> ranks() const {
    std::vector<int> rank_of_row(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) rank_of_row[order[rank]] = rank;
    return rank_of_row;
  }

  std::span<const int> order;
  std::span<const int> starts;
  std::span<const int> columns;
  std::span<const float> values;
  std::span<const float> x;
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Jds jds(wrong.arguments);
  if (wrong.follow([&](std::size_t rank) { return jds.sum_of_rank(rank).sum; })) {
    return Mistake{"sorted-order",
                   "The sums are right, but they stand in the sorted order, longest row first. "
                   "Which row of the matrix does a thread's sum belong to?"};
  }
  const std::vector<int> ranks = jds.ranks();
  return diagnose_empty_rows(wrong, [&](std::size_t row) { return jds.sum_of_rank(ranks[row]); });
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Jds jds(arguments);
  const auto at = [jds, ranks = jds.ranks(), exact = is_exact(arguments.shape)](std::size_t row) {
    return jds.sum_of_rank(ranks[row]).expected(exact);
  };
  return {{.output = "y", .at = at, .diagnose = diagnose}};
}

// The first rows hold most of the work, so neither equal pieces nor a slice of them would do.
void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Jds jds(arguments);
  const auto y = arguments.output<float>("y");
  constexpr std::size_t panel = 256;
#pragma omp parallel for num_threads(cpu.threads()) schedule(dynamic)
  for (std::size_t first = 0; first < y.size(); first += panel) {
    float sums[panel] = {};
    for (std::size_t diagonal = 0; first < jds.length(diagonal); ++diagonal) {
      const std::size_t start = jds.starts[diagonal] + first;
      const std::size_t count = std::min(panel, jds.length(diagonal) - first);
      for (std::size_t i = 0; i < count; ++i)
        sums[i] += jds.values[start + i] * jds.x[jds.columns[start + i]];
    }
    for (std::size_t i = 0; i < std::min(panel, y.size() - first); ++i)
      y[jds.order[first + i]] = sums[i];
  }
}

const RegisteredProblem problem({"spmv-jds", describe, product_work, generate, answers,
                                 run_on_cpu});

}  // namespace
}  // namespace pmpp::sparse
