#include "grader/problems/graph.hpp"

#include <algorithm>
#include <cmath>

#include "grader/problems/shuffle.hpp"

namespace pmpp {
namespace {

struct Edge {
  int one = 0;
  int other = 0;  // the same as `one` for no edge
};

// `edge_at(i, random)` is asked twice, to count and to fill, so that no list of edges is kept.
template <class EdgeAt>
Graph connect(int vertices, int edges, std::uint64_t seed, EdgeAt edge_at) {
  const bool parallel = edges > (1 << 18);
  const auto for_each_end = [&](auto visit) {
#pragma omp parallel for if (parallel)
    for (int i = 0; i < edges; ++i) {
      Random random(Random(seed + i).bits());
      const Edge edge = edge_at(i, random);
      if (edge.one == edge.other) continue;
      visit(edge.one, edge.other);
      visit(edge.other, edge.one);
    }
  };
  const auto take_next = [](int& counter) {
    int before = 0;
#pragma omp atomic capture
    before = counter++;
    return before;
  };

  std::vector<int> starts(vertices + 1);
  for_each_end([&](int from, int) { take_next(starts[from + 1]); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> ends = starts;
  std::vector<int> all(starts.back());
  for_each_end([&](int from, int to) { all[take_next(ends[from])] = to; });

#pragma omp parallel for schedule(dynamic, 1024) if (parallel)
  for (int vertex = 0; vertex < vertices; ++vertex) {
    int* first = all.data() + starts[vertex];
    std::sort(first, all.data() + ends[vertex]);
    ends[vertex] = std::unique(first, all.data() + ends[vertex]) - all.data();
  }
  Graph graph{{0}};
  graph.neighbours.reserve(all.size());
  for (int vertex = 0; vertex < vertices; ++vertex) {
    graph.neighbours.insert(graph.neighbours.end(), all.begin() + starts[vertex],
                            all.begin() + ends[vertex]);
    graph.starts.push_back(graph.neighbours.size());
  }
  return graph;
}

// The street through the middle has no gaps, and the central vertices lie on it.
Graph draw_roads(int vertices, Random& random) {
  const int width = std::ceil(std::sqrt(vertices));
  const int main_street = vertices / width / 2;
  Graph graph = connect(vertices, 2 * vertices, random.bits(), [&](int i, Random& source) {
    const int from = i / 2;
    const bool eastward = i % 2 == 0;
    const int to = from + (eastward ? 1 : width);
    const bool on_map = to < vertices && !(eastward && to % width == 0);
    const bool open = source.integer(0, 3) > 0 || (eastward && from / width == main_street);
    return on_map && open ? Edge{from, to} : Edge{};
  });
  const int count = std::min(width / 2, 32);
  for (int i = 0; i < count; ++i)
    graph.central.push_back(main_street * width + (width - count) / 2 + i);
  return graph;
}

Graph draw_chain(int vertices, Random& random) {
  const std::vector<int> path = shuffled_indices(vertices, random);
  Graph graph = connect(vertices, vertices - 1, 0,
                        [&](int i, Random&) { return Edge{path[i], path[i + 1]}; });
  graph.central = {path.front(), path.back()};
  return graph;
}

// Edges choose their ends by rank, the first ranks far more often. The last sixteenth of the ranks
// are left out: half of those are joined in pairs, and the rest are alone.
Graph draw_power_law(int vertices, Random& random) {
  const std::vector<int> by_rank = shuffled_indices(vertices, random);
  const int mainland = vertices - vertices / 16;
  const int pairs = (vertices - mainland) / 4;
  const auto draw_end = [&](Random& source) {
    const double uniform = static_cast<double>(source.bits() >> 16) * 0x1p-48;
    return by_rank[static_cast<int>(mainland * uniform * uniform * std::sqrt(uniform))];
  };
  Graph graph = connect(vertices, 8 * mainland, random.bits(), [&](int i, Random& source) {
    if (i < pairs) return Edge{by_rank[mainland + 2 * i], by_rank[mainland + 2 * i + 1]};
    if (i == pairs) return Edge{by_rank[0], by_rank[1]};
    return Edge{draw_end(source), draw_end(source)};
  });
  const int hub = by_rank[0];
  // All from the end of the hub's list, so that a walk along it meets any of them equally late.
  for (int i = graph.starts[hub + 1] - 1; i >= graph.starts[hub] && graph.central.size() < 32;
       --i) {
    if (graph.degree(graph.neighbours[i]) <= 8) graph.central.push_back(graph.neighbours[i]);
  }
  if (graph.central.empty()) graph.central = {hub};
  return graph;
}

}  // namespace

Graph draw_graph(int vertices, std::string_view kind, Random& random) {
  if (kind == "road") return draw_roads(vertices, random);
  return kind == "chain" ? draw_chain(vertices, random) : draw_power_law(vertices, random);
}

}  // namespace pmpp
