#include "grader/problems/graph.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "grader/problems/shuffle.hpp"

namespace pmpp {
namespace {

struct Edge {
  int one = 0;
  int other = 0;  // the same as `one` for no edge
};

constexpr int group_size = 8192;  // vertices whose lists fit a core's cache

/// Edges from each of their ends, by the group of the vertex that they leave.
using ByGroup = std::vector<std::vector<Edge>>;

// The lists of one group's vertices, one after another. Notes each one's length in `degrees`.
std::vector<int> list_neighbours(const std::vector<ByGroup>& drawn, int group,
                                 std::span<int> degrees) {
  const auto for_each_edge = [&](auto visit) {
    for (const ByGroup& part : drawn) {
      for (const Edge edge : part[group]) visit(edge.one % group_size, edge.other);
    }
  };
  std::vector<int> ends(group_size + 1);
  for_each_edge([&](int from, int) { ++ends[from + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> lists(ends.back());
  for_each_edge([&](int from, int to) { lists[ends[from]++] = to; });

  int kept = 0;
  for (std::size_t vertex = 0; vertex < degrees.size(); ++vertex) {
    int* first = lists.data() + (vertex == 0 ? 0 : ends[vertex - 1]);
    std::sort(first, lists.data() + ends[vertex]);
    degrees[vertex] = std::unique(first, lists.data() + ends[vertex]) - first;
    for (int i = 0; i < degrees[vertex]; ++i) lists[kept++] = first[i];
  }
  lists.resize(kept);
  return lists;
}

template <class EdgeAt>
Graph connect(int vertices, int edges, std::uint64_t seed, EdgeAt edge_at) {
  const int parts = edges > (1 << 18) ? 32 : 1;
  const int groups = (vertices + group_size - 1) / group_size;
  std::vector<ByGroup> drawn(parts, ByGroup(groups));
#pragma omp parallel for if (parts > 1)
  for (int part = 0; part < parts; ++part) {
    for (int i = part; i < edges; i += parts) {
      Random random(Random(seed + i).bits());
      const Edge edge = edge_at(i, random);
      if (edge.one == edge.other) continue;
      drawn[part][edge.one / group_size].push_back(edge);
      drawn[part][edge.other / group_size].push_back({edge.other, edge.one});
    }
  }

  Graph graph{std::vector<int>(vertices + 1)};
  std::vector<std::vector<int>> lists(groups);
#pragma omp parallel for schedule(dynamic) if (parts > 1)
  for (int group = 0; group < groups; ++group) {
    const int first = group * group_size;
    lists[group] = list_neighbours(
        drawn, group,
        std::span(graph.starts).subspan(first + 1, std::min(group_size, vertices - first)));
    for (ByGroup& part : drawn) part[group] = std::vector<Edge>();  // frees it
  }
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  graph.neighbours.reserve(graph.starts.back());
  for (const std::vector<int>& list : lists)
    graph.neighbours.insert(graph.neighbours.end(), list.begin(), list.end());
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
