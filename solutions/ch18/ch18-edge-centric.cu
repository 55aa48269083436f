// Breadth-first search with a thread for each edge.

constexpr int THREADS = 256;
constexpr int UNREACHED = -1;

__global__ void begin(const int* source, int* levels, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) levels[vertex] = vertex == *source ? 0 : UNREACHED;
}

__global__ void cross(const int* from, const int* to, int* levels, int* found, int edges,
                      int level) {
  int edge = blockIdx.x * blockDim.x + threadIdx.x;
  if (edge >= edges || levels[from[edge]] != level) return;

  int neighbour = to[edge];
  if (levels[neighbour] == UNREACHED) {
    // Several threads may get here for one neighbour, but they all store the same values.
    levels[neighbour] = level + 1;
    *found = 1;
  }
}

int blocks_for(int count) {
  return (count + THREADS - 1) / THREADS;
}

extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      int* levels, int vertices, int edges) {
  int* d_found;
  cudaMalloc(&d_found, sizeof(int));
  begin<<<blocks_for(vertices), THREADS>>>(source, levels, vertices);

  // The end of a launch is the barrier between two levels.
  int found = 1;
  for (int level = 0; found; ++level) {
    cudaMemsetAsync(d_found, 0, sizeof(int));
    cross<<<blocks_for(edges), THREADS>>>(from, to, levels, d_found, edges, level);
    cudaMemcpy(&found, d_found, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(d_found);
}
