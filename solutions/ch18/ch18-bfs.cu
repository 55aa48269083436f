// Breadth-first search in one cooperative launch. It pushes from small frontiers and pulls towards
// large ones. A frontier lists pieces of its vertices' edges, so that a hub is shared out too.

#include <cooperative_groups.h>

constexpr int THREADS = 1024;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int UNREACHED = -1;
constexpr int PIECE = 32;       // edges
constexpr int PIECE_LANES = 4;  // lanes that share a piece: one for each street at a crossing

struct Graph {
  const int* starts;
  const int* to;
  int vertices;
};

// The edges from begin up to, but not including, end.
struct __align__(8) Edges {
  int begin;
  int end;
};

struct Frontier {
  Edges* pieces;
  int* size;
};

__device__ Edges edges_of(Graph graph, int vertex) {
  return {graph.starts[vertex], graph.starts[vertex + 1]};
}

// Appends each lane's edges, if it has any, with one atomic. The whole warp must call this.
__device__ void append(Frontier next, Edges edges) {
  int count = (edges.end - edges.begin + PIECE - 1) / PIECE;
  if (!__any_sync(ALL_LANES, count > 0)) return;

  int lane = threadIdx.x % WARP;
  int total = count;  // of this lane and those below it
  for (int offset = 1; offset < WARP; offset *= 2) {
    int below = __shfl_up_sync(ALL_LANES, total, offset);
    if (lane >= offset) total += below;
  }
  int first = lane == WARP - 1 ? atomicAdd(next.size, total) : 0;
  int place = __shfl_sync(ALL_LANES, first, WARP - 1) + total - count;
  for (int edge = edges.begin; edge < edges.end; edge += PIECE) {
    next.pieces[place++] = {edge, min(edge + PIECE, edges.end)};
  }
}

// Warps are numbered across the blocks, so that even a small frontier is spread over many SMs.
__device__ int first_of_warp() {
  return (threadIdx.x / WARP * gridDim.x + blockIdx.x) * WARP;
}

__device__ void push(Graph graph, int* levels, const Edges* pieces, int size, Frontier next,
                     int level) {
  for (int first = first_of_warp(); first < size * PIECE_LANES; first += gridDim.x * THREADS) {
    int i = (first + threadIdx.x % WARP) / PIECE_LANES;
    Edges piece = i < size ? pieces[i] : Edges{0, 0};
    int edge = piece.begin + threadIdx.x % PIECE_LANES;
    for (; __any_sync(ALL_LANES, edge < piece.end); edge += PIECE_LANES) {
      Edges found = {0, 0};
      if (edge < piece.end) {
        int neighbour = graph.to[edge];
        // Fetched before it is known to be needed, so that the two waits for memory overlap.
        found = edges_of(graph, neighbour);
        if (atomicCAS(&levels[neighbour], UNREACHED, level + 1) != UNREACHED) found = {0, 0};
      }
      append(next, found);
    }
  }
}

__device__ bool touches_level(Graph graph, const int* levels, Edges edges, int level) {
  for (int edge = edges.begin; edge < edges.end; ++edge) {
    if (levels[graph.to[edge]] == level) return true;
  }
  return false;
}

__device__ void pull(Graph graph, int* levels, Frontier next, int level) {
  for (int first = first_of_warp(); first < graph.vertices; first += gridDim.x * THREADS) {
    int vertex = first + threadIdx.x % WARP;
    Edges found = {0, 0};
    if (vertex < graph.vertices && levels[vertex] == UNREACHED) {
      Edges edges = edges_of(graph, vertex);
      if (touches_level(graph, levels, edges, level)) {
        levels[vertex] = level + 1;
        found = edges;
      }
    }
    append(next, found);
  }
}

// The frontiers lie one after another in pieces. Three sizes take turns: a round reads one, adds to
// the next and clears the third, so that one barrier a round is enough.
__global__ void __launch_bounds__(THREADS, 1)
    search(Graph graph, const int* source, int* levels, Edges* pieces, int* sizes) {
  if (first_of_warp() == 0) {
    if (threadIdx.x == 0) levels[*source] = 0;
    append({pieces, sizes}, threadIdx.x == 0 ? edges_of(graph, *source) : Edges{0, 0});
  }
  for (int level = 0;; ++level) {
    cooperative_groups::this_grid().sync();
    int size = sizes[level % 3];
    if (size == 0) return;
    if (blockIdx.x == 0 && threadIdx.x == 0) sizes[(level + 2) % 3] = 0;

    Frontier next = {pieces + size, &sizes[(level + 1) % 3]};
    if (size > graph.vertices / 24) {
      pull(graph, levels, next, level);
    } else {
      push(graph, levels, pieces, size, next, level);
    }
    pieces = next.pieces;
  }
}

extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      int* levels, int vertices, int edges) {
  // Each vertex is appended once, and only its last piece can be short.
  Edges* pieces;
  int* sizes;
  cudaMallocAsync(&pieces, (vertices + edges / PIECE) * sizeof(Edges), 0);
  cudaMallocAsync(&sizes, 3 * sizeof(int), 0);
  cudaMemsetAsync(sizes, 0, 3 * sizeof(int));
  cudaMemsetAsync(levels, 0xff, vertices * sizeof(int));  // every byte of -1 is 0xff

  int device, multiprocessors;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  int blocks = min(multiprocessors, (vertices + THREADS - 1) / THREADS);

  Graph graph = {starts, to, vertices};
  void* arguments[] = {&graph, &source, &levels, &pieces, &sizes};
  cudaLaunchCooperativeKernel((void*)search, blocks, THREADS, arguments);
  cudaFreeAsync(pieces, 0);
  cudaFreeAsync(sizes, 0);
}
