// distances[i][j] = the length of the shortest path from i to j in a directed, weighted graph.
#include <cmath>
#include <memory>
#include <mutex>
#include <queue>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

constexpr int no_path = 1'000'000'000;

Description describe() {
  return {.parameters = {{"weights", Type::i32, Role::input},
                         {"distances", Type::i32, Role::output},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 2048}},
          .golden = {{3}},
          .small = {{{1}}, {{2}}, {{7}}, {{16}}, {{17}}, {{23}}},
          .counted = {{33}},
          .medium = {{{101}}},
          .large = {{{200}}, {{384}}, {{641}}, {{1031}}, {{2048}}}};
}

Work work(const Shape& shape) {
  const double n = shape.sizes[0];
  return {.bytes = 8 * n * n, .flops = 2 * n * n * n};
}

// About three edges leave a vertex, so that paths are long and some pairs have none.
void generate(const Shape& shape, CaseBuilder& arguments) {
  const int n = shape.sizes[0];
  arguments.random<int>("weights", {n, n}, [n](Random& random) {
    return random.integer(0, n + 1) < 3 ? random.integer(1, 99) : no_path;
  });
  arguments.output("distances", {n, n});
  arguments.scalar("n", n);
}

/// Dijkstra's algorithm, run only for the rows that are asked for.
class ShortestPaths {
 public:
  ShortestPaths(std::span<const int> weights, std::size_t n) : edges_(n), rows_(n), found_(n) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] != no_path) edges_[i / n].emplace_back(weights[i], i % n);
    }
  }

  int between(std::size_t from, std::size_t to) {
    std::call_once(found_[from], [&] { rows_[from] = search(from); });
    return rows_[from][to];
  }

 private:
  using Step = std::pair<int, int>;  // a length, and the vertex that it leads to

  std::vector<int> search(int from) const {
    std::vector<int> distances(edges_.size(), no_path);
    std::priority_queue<Step, std::vector<Step>, std::greater<>> nearest;
    for (nearest.emplace(0, from); !nearest.empty();) {
      const auto [distance, vertex] = nearest.top();
      nearest.pop();
      if (distances[vertex] != no_path) continue;
      distances[vertex] = distance;
      for (const auto& [weight, next] : edges_[vertex]) nearest.emplace(distance + weight, next);
    }
    return distances;
  }

  std::vector<std::vector<Step>> edges_;
  std::vector<std::vector<int>> rows_;
  std::vector<std::once_flag> found_;
};

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  bool too_long = false;
  bool too_short = false;
  for (std::size_t i = 0; i < wrong.actual.size(); ++i) {
    if (!(wrong.actual[i] >= 0 && wrong.actual[i] <= no_path)) return std::nullopt;
    too_long = too_long || wrong.actual[i] > wrong.expected[i].value;
    too_short = too_short || wrong.actual[i] < wrong.expected[i].value;
  }
  const std::size_t n = wrong.arguments.scalar<int>("n");
  const auto weights = wrong.arguments.input<int>("weights");
  if (wrong.follow([&](std::size_t i) { return i % (n + 1) == 0 ? 0 : weights[i]; })) {
    return Mistake{"only-edges", "distances holds the single edges, and no longer path."};
  }
  if (too_long && !too_short) {
    return Mistake{"paths-missed",
                   "No distance is too short, but some are too long, so some paths were never "
                   "tried. Does every vertex get its round as k, and does each round build on "
                   "the whole of the one before?"};
  }
  // All zeros are too short as well, and have a better explanation.
  if (std::ranges::max(wrong.actual) == 0) return std::nullopt;
  return Mistake{"impossible-paths",
                 "Some distances are shorter than any real path. Edges are one-way: do you add "
                 "the way from i to k and the way from k to j, in those directions?"};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const std::size_t n = arguments.scalar<int>("n");
  const auto paths = std::make_shared<ShortestPaths>(arguments.input<int>("weights"), n);
  const auto at = [=](std::size_t i) { return Expected{1.0 * paths->between(i / n, i % n)}; };
  return {{.output = "distances", .at = at, .diagnose = diagnose}};
}

PMPP_VECTORISED void relax_row(int* __restrict row, const int* __restrict row_k, int to_k,
                               std::size_t n) {
  for (std::size_t j = 0; j < n; ++j) row[j] = std::min(row[j], to_k + row_k[j]);
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const std::size_t n = arguments.scalar<int>("n");
  const auto distances = arguments.output<int>("distances");
  std::ranges::copy(arguments.input<int>("weights"), distances.begin());
  for (std::size_t i = 0; i < n; ++i) distances[i * n + i] = 0;
  // Once a band of pivot rows is done, every other row takes all their rounds while it is cached.
  constexpr std::size_t band = 16;
  // Bands follow one another and cost the same, so a slice of the job is the first few, done whole.
  const std::size_t bands = (n + band - 1) / band;
  cpu.for_range(bands, [](std::size_t, std::size_t) {});
  const std::size_t pivots = std::llround(cpu.share() * bands) * band;
  CpuRun whole(cpu.threads(), 1);
  for (std::size_t first = 0; first < pivots; first += band) {
    const std::size_t last = std::min(first + band, n);
    const auto relax = [&](std::size_t i, std::size_t k) {
      if (i != k) relax_row(&distances[i * n], &distances[k * n], distances[i * n + k], n);
    };
    for (std::size_t k = first; k < last; ++k) {
      for (std::size_t i = first; i < last; ++i) relax(i, k);
    }
    whole.for_range(n, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (i >= first && i < last) continue;
        for (std::size_t k = first; k < last; ++k) relax(i, k);
      }
    });
  }
}

const RegisteredProblem problem({"floyd-warshall", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
