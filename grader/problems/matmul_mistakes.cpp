#include "grader/problems/matmul_mistakes.hpp"

namespace pmpp {
namespace {

using Index = std::size_t;

struct Product {
  explicit Product(const WrongResults& results)
      : wrong(results),
        a(results.arguments.input<float>("a")),
        b(results.arguments.input<float>("b")),
        m(results.arguments.scalar<int>("m")),
        n(results.arguments.scalar<int>("n")),
        k(results.arguments.scalar<int>("k")) {}

  // Beyond the edges these give 0, as a padded tile does.
  double a_at(Index row, Index i) const { return row < m && i < k ? a[row * k + i] : 0; }
  double b_at(Index i, Index column) const { return i < k && column < n ? b[i * n + column] : 0; }

  /// Whether each element of c is the sum of `term(row, column, i)` over the first `terms` of i.
  bool sums(Index terms, const std::function<double(Index, Index, Index)>& term) const {
    return wrong.follow([&](Index index) {
      double sum = 0;
      for (Index i = 0; i < terms; ++i) sum += term(index / n, index % n, i);
      return sum;
    });
  }

  const WrongResults& wrong;
  std::span<const float> a;
  std::span<const float> b;
  Index m;
  Index n;
  Index k;
};

std::optional<Mistake> diagnose_layout(const Product& p) {
  const auto column_major = [&](Index row, Index column, Index i) {
    const Index index = row * p.n + column;
    return double{p.a[i * p.m + index % p.m]} * p.b[index / p.m * p.k + i];
  };
  if (!p.sums(p.k, column_major)) return std::nullopt;
  return Mistake{"column-major",
                 "This is the product that you get if all three arrays are column-major, as cuBLAS "
                 "takes them to be. They are row-major. What does a row-major matrix look like to "
                 "code that reads it by columns?"};
}

std::optional<Mistake> diagnose_short_sums(const Product& p) {
  const auto term = [&](Index row, Index column, Index i) {
    return p.a_at(row, i) * p.b_at(i, column);
  };
  // One term after whole tiles is just as likely a partial tile that was dropped.
  if (p.k % 8 != 1 && p.sums(p.k - 1, term)) return last_term_dropped();
  for (const Index phase : {8, 16, 32}) {
    if (p.k % phase != 0 || p.k == phase || !p.sums(p.k - phase, term)) continue;
    return Mistake{"last-phase-dropped",
                   "Each sum lacks its last " + std::to_string(phase) +
                       " terms, as if the last pair of tiles were never multiplied. "
                       "How often does the loop over the phases go round?"};
  }
  return std::nullopt;
}

std::optional<Mistake> diagnose_tiles(const Product& p, Index tile) {
  const auto start = [=](Index at) { return at / tile * tile; };
  // Element [y][x] of each tile, in the block of (row, column) and the phase of term i.
  const auto a_tile = [&](Index row, Index i, Index y, Index x) {
    return p.a_at(start(row) + y % tile, start(i) + x % tile);
  };
  const auto b_tile = [&](Index column, Index i, Index y, Index x) {
    return p.b_at(start(i) + y % tile, start(column) + x % tile);
  };
  const Index terms = start(p.k + tile - 1);

  const bool a_turned = p.sums(terms, [&](Index row, Index column, Index i) {
    return a_tile(row, i, i, row) * p.b_at(i, column);
  });
  const bool b_turned = p.sums(terms, [&](Index row, Index column, Index i) {
    return p.a_at(row, i) * b_tile(column, i, column, i);
  });
  if (a_turned || b_turned) {
    return Mistake{"tile-transposed",
                   std::string("This is what comes out if each tile of ") + (a_turned ? 'a' : 'b') +
                       " has its rows and columns exchanged. Does each of the tile's two indices "
                       "mean the same where you read it as where you fill it?"};
  }
  if (p.sums(terms, [&](Index row, Index column,
                        Index i) { return b_tile(column, i, row, i) * p.b_at(i, column); }) ||
      p.sums(terms, [&](Index row, Index column, Index i) {
        return p.a_at(row, i) * a_tile(row, i, i, column);
      })) {
    return Mistake{"tiles-overlap",
                   "One tile is multiplied by itself, so both tiles lie in the same memory. Every "
                   "`extern __shared__` array starts at the same address: where should the second "
                   "tile begin?"};
  }
  return std::nullopt;
}

}  // namespace

Mistake last_term_dropped() {
  return Mistake{
      "last-term-dropped",
      "Each sum lacks its last term. There are k terms, numbered from 0: where does your "
      "loop, or the test that guards a load, stop?"};
}

std::optional<Mistake> diagnose_product(const WrongResults& wrong) {
  // Zeros come out of too many mistakes to prove one of these.
  if (std::ranges::all_of(wrong.actual, [](double value) { return value == 0; }))
    return std::nullopt;
  const Product product(wrong);
  std::optional<Mistake> mistake = diagnose_layout(product);
  if (!mistake) mistake = diagnose_short_sums(product);
  for (const Index tile : {8, 16, 32}) {
    if (!mistake) mistake = diagnose_tiles(product, tile);
  }
  return mistake;
}

}  // namespace pmpp
