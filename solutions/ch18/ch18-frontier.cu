// Breadth-first search that keeps each level as a list, and gives threads only to its vertices.

constexpr int THREADS = 256;
constexpr int UNREACHED = -1;

__global__ void begin(const int* source, int* levels, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) levels[vertex] = vertex == *source ? 0 : UNREACHED;
}

// The `size` vertices in frontier are at `level`. Those of the next level go into next.
__global__ void expand(const int* starts, const int* to, int* levels, const int* frontier, int size,
                       int* next, int* next_size, int level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;

  int vertex = frontier[i];
  int end = starts[vertex + 1];
  for (int edge = starts[vertex]; edge < end; ++edge) {
    int neighbour = to[edge];
    // Of all the threads that try, exactly one sees UNREACHED.
    if (atomicCAS(&levels[neighbour], UNREACHED, level + 1) == UNREACHED) {
      next[atomicAdd(next_size, 1)] = neighbour;
    }
  }
}

int blocks_for(int count) {
  return (count + THREADS - 1) / THREADS;
}

extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      int* levels, int vertices, int edges) {
  // A vertex enters a list at most once, so no list can be longer than this.
  int *frontier, *next, *next_size;
  cudaMalloc(&frontier, vertices * sizeof(int));
  cudaMalloc(&next, vertices * sizeof(int));
  cudaMalloc(&next_size, sizeof(int));

  begin<<<blocks_for(vertices), THREADS>>>(source, levels, vertices);
  cudaMemcpy(frontier, source, sizeof(int), cudaMemcpyDeviceToDevice);

  int size = 1;
  for (int level = 0; size > 0; ++level) {
    cudaMemsetAsync(next_size, 0, sizeof(int));
    expand<<<blocks_for(size), THREADS>>>(starts, to, levels, frontier, size, next, next_size,
                                          level);
    cudaMemcpy(&size, next_size, sizeof(int), cudaMemcpyDeviceToHost);

    int* used = frontier;
    frontier = next;
    next = used;
  }

  cudaFree(frontier);
  cudaFree(next);
  cudaFree(next_size);
}
