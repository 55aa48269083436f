// Breadth-first search with a frontier. The lesson is in ch18-frontier.md, beside this file.

constexpr int THREADS = 256;
constexpr int UNREACHED = -1;

__global__ void begin(const int* source, int* levels, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) levels[vertex] = vertex == *source ? 0 : UNREACHED;
}

// The `size` vertices in frontier are at `level`. Those of the next level go into next.
__global__ void expand(const int* starts, const int* to, int* levels, const int* frontier, int size,
                       int* next, int* next_size, int level) {
  // TODO: Claim each unreached neighbour of this thread's vertex, and append it to next.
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

  // TODO: Expand one frontier into the next, until one is empty.

  cudaFree(frontier);
  cudaFree(next);
  cudaFree(next_size);
}
