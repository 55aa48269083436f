#pragma once

#include <string_view>
#include <vector>

#include "grader/problems/random.hpp"

namespace pmpp {

/// An undirected graph in CSR form: each edge is stored from both ends. There is at least one edge,
/// none is repeated or joins a vertex to itself, and each vertex's neighbours ascend.
struct Graph {
  std::vector<int> starts;
  std::vector<int> neighbours;
  /// Vertices from which a search reaches most of the graph, and all at about the same cost.
  std::vector<int> central;

  int degree(int vertex) const { return starts[vertex + 1] - starts[vertex]; }
};

/// "road" is a square grid with a quarter of its streets missing, and "chain" a single path. Any
/// other kind has power-law degrees, and islands. It takes two vertices or more.
Graph draw_graph(int vertices, std::string_view kind, Random& random);

/// About how many neighbours a vertex of such a graph has.
inline double average_degree(std::string_view kind) {
  return kind == "road" || kind == "chain" ? 3 : 15;
}

}  // namespace pmpp
