// Breadth-first search in one cooperative launch, with a kernel for each kind of graph.
//
// A graph with many edges is likely to be shallow. `search` pushes from small frontiers and pulls
// towards large ones. A frontier lists pieces of its vertices' edges, so that a hub is shared out.
//
// A graph with few is likely to be deep. In `roam` each block advances many levels on its own
// between two barriers of the grid, and the blocks correct each other's levels.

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

constexpr int ROAMERS = 256;  // threads in a block
constexpr int HOPS = 32;      // levels between two barriers of the grid
constexpr int QUEUE = 512;

// A vertex that a block has still to push from.
struct Visit {
  Edges edges;
  unsigned level;
};

// The vertices that the next round starts from. joined[v] is the last round that put v on a list.
struct WaitingList {
  int* vertices;
  int* size;
  int* joined;
  int round;

  __device__ void add(int vertex) {
    if (atomicExch(&joined[vertex], round) != round) vertices[atomicAdd(size, 1)] = vertex;
  }
};

// The block searches outwards from at most QUEUE vertices. Another block may know a shorter way to
// a vertex, so any level can still be lowered, and whoever lowers it pushes from there again.
// Levels are unsigned here, which makes UNREACHED the highest of all.
__device__ void explore(Graph graph, unsigned* levels, const int* seeds, int size,
                        WaitingList later) {
  __shared__ Visit queues[2][QUEUE];
  __shared__ int sizes[3];  // They take turns, like those of the grid.
  for (int i = threadIdx.x; i < size; i += ROAMERS) {
    queues[0][i] = {edges_of(graph, seeds[i]), levels[seeds[i]]};
  }
  if (threadIdx.x == 0) sizes[0] = 0;
  __syncthreads();

  for (int hop = 0; size > 0; ++hop) {
    if (threadIdx.x == 0) sizes[(hop + 1) % 3] = 0;
    for (int i = threadIdx.x / PIECE_LANES; i < size; i += ROAMERS / PIECE_LANES) {
      Visit visit = queues[hop % 2][i];
      int edge = visit.edges.begin + threadIdx.x % PIECE_LANES;
#pragma unroll 1
      for (; edge < visit.edges.end; edge += PIECE_LANES) {
        int neighbour = graph.to[edge];
        Visit found = {edges_of(graph, neighbour), visit.level + 1};
        if (atomicMin(&levels[neighbour], found.level) <= found.level) continue;
        int place = hop + 1 < HOPS ? atomicAdd(&sizes[hop % 3], 1) : QUEUE;
        if (place < QUEUE) {
          queues[1 - hop % 2][place] = found;
        } else {
          later.add(neighbour);
        }
      }
    }
    __syncthreads();  // The next queue is complete.
    size = min(sizes[hop % 3], QUEUE);
  }
  __syncthreads();  // Everybody has read the last size.
}

// lists has room for two lists of all vertices, which take turns.
__global__ void __launch_bounds__(ROAMERS, 1)
    roam(Graph graph, const int* source, unsigned* levels, int* lists, int* joined, int* sizes) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    levels[*source] = 0;
    lists[0] = *source;
    sizes[0] = 1;
  }
  for (int round = 0;; ++round) {
    cooperative_groups::this_grid().sync();
    int size = sizes[round % 3];
    if (size == 0) return;
    if (blockIdx.x == 0 && threadIdx.x == 0) sizes[(round + 2) % 3] = 0;

    const int* seeds = lists + round % 2 * graph.vertices;
    WaitingList later = {lists + (1 - round % 2) * graph.vertices, &sizes[(round + 1) % 3], joined,
                         round};
    int share = min((size + gridDim.x - 1) / gridDim.x, QUEUE);
    for (int first = blockIdx.x * share; first < size; first += gridDim.x * share) {
      explore(graph, levels, seeds + first, min(share, size - first), later);
    }
  }
}

// Scratch memory with all bytes set to `byte`. Every byte of -1 is 0xff.
int* filled(int count, int byte) {
  int* memory;
  cudaMallocAsync(&memory, count * sizeof(int), 0);
  cudaMemsetAsync(memory, byte, count * sizeof(int));
  return memory;
}

extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      int* levels, int vertices, int edges) {
  int device, multiprocessors;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  int blocks = min(multiprocessors, (vertices + THREADS - 1) / THREADS);

  Graph graph = {starts, to, vertices};
  int* sizes = filled(3, 0);
  cudaMemsetAsync(levels, 0xff, vertices * sizeof(int));

  if (edges > PIECE_LANES * vertices) {
    // Each vertex is appended once, and only its last piece can be short.
    Edges* pieces;
    cudaMallocAsync(&pieces, (vertices + edges / PIECE) * sizeof(Edges), 0);
    void* arguments[] = {&graph, &source, &levels, &pieces, &sizes};
    cudaLaunchCooperativeKernel((void*)search, blocks, THREADS, arguments);
    cudaFreeAsync(pieces, 0);
  } else {
    int* joined = filled(vertices, 0xff);
    int* lists;
    cudaMallocAsync(&lists, 2 * vertices * sizeof(int), 0);
    void* arguments[] = {&graph, &source, &levels, &lists, &joined, &sizes};
    cudaLaunchCooperativeKernel((void*)roam, blocks, ROAMERS, arguments);
    cudaFreeAsync(lists, 0);
    cudaFreeAsync(joined, 0);
  }
  cudaFreeAsync(sizes, 0);
}
