// Breadth-first search in which each unreached vertex looks for a neighbour in the frontier.

constexpr int THREADS = 256;
constexpr int UNREACHED = -1;

__global__ void begin(const int* source, int* levels, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) levels[vertex] = vertex == *source ? 0 : UNREACHED;
}

__global__ void pull(const int* starts, const int* to, int* levels, int* found, int vertices,
                     int level) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= vertices || levels[vertex] != UNREACHED) return;

  int end = starts[vertex + 1];
  for (int edge = starts[vertex]; edge < end; ++edge) {
    int neighbour = to[edge];
    if (levels[neighbour] == level) {
      levels[vertex] = level + 1;
      *found = 1;
      // One neighbour in the frontier is enough.
      break;
    }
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
    pull<<<blocks_for(vertices), THREADS>>>(starts, to, levels, d_found, vertices, level);
    cudaMemcpy(&found, d_found, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(d_found);
}
