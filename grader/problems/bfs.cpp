// levels[v] = the fewest edges from *source to v in an undirected graph, or -1 if there is no path.
#include <atomic>
#include <future>

#include "grader/problems/graph.hpp"
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

constexpr int unreached = -1;

Description describe() {
  return {.parameters = {{"starts", Type::i32, Role::input},
                         {"from", Type::i32, Role::input},
                         {"to", Type::i32, Role::input},
                         {"source", Type::i32, Role::input},
                         {"levels", Type::i32, Role::output},
                         {"vertices", Type::i32, Role::scalar},
                         {"edges", Type::i32, Role::scalar}},
          .sizes = {{"vertices", 2, 1 << 21}},
          .golden = {{6}, "road"},
          .small = {{{2}, "road"},
                    {{13}, "chain"},
                    {{17}, "lone source"},
                    {{33}, "power-law"},
                    {{64}, "road"},
                    {{257}, "road"},
                    {{263}, "power-law"}},
          .counted = {{2048}, "road"},
          .medium = {{{300}, "chain"}, {{6007}, "road"}, {{16411}, "power-law"}},
          .large = {{{(1 << 18) + 3}, "road"},
                    {{1 << 21}, "road"},
                    {{(1 << 18) + 3}, "power-law"},
                    {{1 << 21}, "power-law"}}};
}

Work work(const Shape& shape) {
  return {.bytes = shape.sizes[0] * (8 + 4 * average_degree(shape.variant))};
}

// The graph cannot slide, so the source does: that is why it is an array of one element.
void generate(const Shape& shape, CaseBuilder& arguments) {
  const int vertices = shape.sizes[0];
  Graph graph = draw_graph(vertices, shape.variant, arguments.generator());
  const int edges = graph.starts.back();
  std::ranges::copy(graph.starts, arguments.fixed<int>("starts", {vertices + 1}).begin());
  std::ranges::copy(graph.neighbours, arguments.fixed<int>("to", {edges}).begin());
  const auto from = arguments.fixed<int>("from", {edges});
  for (int vertex = 0; vertex < vertices; ++vertex) {
    std::ranges::fill(from.subspan(graph.starts[vertex], graph.degree(vertex)), vertex);
    if (shape.variant == "lone source" && graph.degree(vertex) == 0) graph.central = {vertex};
  }
  arguments.random<int>("source", {1}, [&](Random& random) {
    return graph.central[random.integer(0, std::ssize(graph.central) - 1)];
  });
  arguments.output("levels", {vertices});
  arguments.scalar("vertices", vertices);
  arguments.scalar("edges", edges);
}

struct SearchInput {
  explicit SearchInput(const Arguments& arguments)
      : starts(arguments.input<int>("starts")),
        to(arguments.input<int>("to")),
        source(arguments.input<int>("source")[0]),
        vertices(arguments.scalar<int>("vertices")) {}

  std::span<const int> neighbours(int vertex) const {
    return to.subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
  }

  std::span<const int> starts;
  std::span<const int> to;
  int source;
  int vertices;
};

std::vector<int> search_with_queue(const SearchInput& graph) {
  std::vector<int> levels(graph.vertices, unreached);
  levels[graph.source] = 0;
  std::vector<int> queue{graph.source};
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int vertex = queue[head];
    for (const int neighbour : graph.neighbours(vertex)) {
      if (levels[neighbour] != unreached) continue;
      levels[neighbour] = levels[vertex] + 1;
      queue.push_back(neighbour);
    }
  }
  return levels;
}

// Only the right levels have 0 at the source and, elsewhere, one more than the lowest neighbour.
// Checking that is far cheaper than a search, and leaves out no vertex as a sample would.
std::string judge_levels(const Arguments& results) {
  const SearchInput graph(results);
  const auto levels = results.output<int>("levels");
  const auto implied = [&](int vertex) -> std::int64_t {
    if (vertex == graph.source) return 0;
    unsigned lowest = UINT32_MAX;  // which is `unreached`
    for (const int neighbour : graph.neighbours(vertex))
      lowest = std::min<unsigned>(lowest, levels[neighbour]);
    return lowest == UINT32_MAX ? unreached : std::int64_t{lowest} + 1;
  };
  int first = graph.vertices;
#pragma omp parallel for reduction(min : first) if (graph.vertices > (1 << 16))
  for (int vertex = 0; vertex < graph.vertices; ++vertex) {
    if (levels[vertex] != implied(vertex)) first = std::min(first, vertex);
  }
  if (first == graph.vertices) return {};
  return "levels[" + std::to_string(first) + "] is " + std::to_string(levels[first]) +
         (first == graph.source ? ", but that vertex is the source."
                                : ", which is not one more than its lowest reached neighbour's.");
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const auto every_error = [&](auto fits) {
    for (std::size_t i = 0; i < wrong.actual.size(); ++i) {
      const double expected = wrong.expected[i].value;
      if (wrong.actual[i] != expected && !fits(wrong.actual[i], expected)) return false;
    }
    return true;
  };
  if (every_error([](double, double expected) { return expected == unreached; })) {
    return Mistake{"unreachable-vertices",
                   "Only vertices with no path from the source are wrong. They must end as -1."};
  }
  if (wrong.actual[SearchInput(wrong.arguments).source] != 0) {
    return Mistake{
        "source-level",
        "The source itself is wrong. Who gives it level 0, and does anything overwrite that?"};
  }
  const double deepest = std::ranges::max(wrong.actual);
  if (deepest > 0 &&
      every_error([&](double got, double level) { return got == unreached && level > deepest; })) {
    return Mistake{"stopped-early",
                   "The first levels are right, and all deeper vertices are still -1. What tells "
                   "the host to go on, and what does the next round start from?"};
  }
  if (every_error([](double got, double) { return got == unreached; })) {
    return Mistake{"vertices-missed",
                   "Some vertices that have a path from the source are still -1. Is every edge "
                   "looked at, the first and the last of each vertex too?"};
  }
  if (every_error([](double got, double level) { return got > 0 && got < level; })) {
    return Mistake{"levels-too-low",
                   "Some levels are too low, as if the search had crossed several edges in one "
                   "round. A vertex that was reached in this very round must wait for the next. "
                   "Which level exactly may pass the search on?"};
  }
  if (every_error([](double got, double level) { return got == unreached || got > level; })) {
    return Mistake{"levels-too-high",
                   "Some vertices were reached late or never, so the search misses ways to them, "
                   "or replaces levels that it has already found. Is every edge looked at, and "
                   "can a level ever be replaced by a higher one?"};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const SearchInput graph(arguments);
  // Large cases never ask for these.
  const auto levels = std::async(std::launch::deferred, search_with_queue, graph).share();
  Answer answer{.output = "levels",
                .at = [levels](std::size_t i) { return Expected{1.0 * levels.get()[i]}; },
                .diagnose = diagnose};
  if (graph.vertices > 4096) answer.property = judge_levels;
  return {answer};
}

/// Pushes from a small frontier and pulls towards a large one, as the best CPU searches do.
class CpuSearch {
 public:
  CpuSearch(const Arguments& arguments, int threads)
      : graph_(arguments), levels_(arguments.output<int>("levels")), threads_(threads) {}

  void run() {
    std::ranges::fill(levels_, unreached);
    levels_[graph_.source] = 0;
    std::vector<int> frontier{graph_.source};
    for (int level = 0; !frontier.empty(); ++level) {
      const bool pulling = std::ssize(frontier) > graph_.vertices / 32;
      const int count = pulling ? graph_.vertices : frontier.size();
      std::vector<int> next;
#pragma omp parallel num_threads(threads_) if (count > 256)
      {
        std::vector<int> found;
#pragma omp for schedule(guided, 64) nowait
        for (int i = 0; i < count; ++i) {
          if (pulling) {
            pull(i, level, found);
          } else {
            push(frontier[i], level, found);
          }
        }
#pragma omp critical
        next.insert(next.end(), found.begin(), found.end());
      }
      frontier = std::move(next);
    }
  }

 private:
  std::atomic_ref<int> level_of(int vertex) const { return std::atomic_ref(levels_[vertex]); }
  int read(int vertex) const { return level_of(vertex).load(std::memory_order_relaxed); }

  void push(int vertex, int level, std::vector<int>& found) const {
    for (const int neighbour : graph_.neighbours(vertex)) {
      if (read(neighbour) != unreached) continue;
      if (threads_ == 1) {
        levels_[neighbour] = level + 1;
      } else if (level_of(neighbour).exchange(level + 1) != unreached) {
        continue;
      }
      found.push_back(neighbour);
    }
  }

  void pull(int vertex, int level, std::vector<int>& found) const {
    const auto is_in_frontier = [&](int neighbour) { return read(neighbour) == level; };
    if (read(vertex) != unreached ||
        std::ranges::none_of(graph_.neighbours(vertex), is_in_frontier))
      return;
    level_of(vertex).store(level + 1, std::memory_order_relaxed);
    found.push_back(vertex);
  }

  SearchInput graph_;
  std::span<int> levels_;
  int threads_;
};

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  CpuSearch(arguments, cpu.threads()).run();
}

const RegisteredProblem problem({"bfs", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
