// Breadth-first search by pulling. The lesson is in ch18-pull.md, beside this file.

constexpr int THREADS = 256;
constexpr int UNREACHED = -1;

__global__ void begin(const int* source, int* levels, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) levels[vertex] = vertex == *source ? 0 : UNREACHED;
}

__global__ void pull(const int* starts, const int* to, int* levels, int* found, int vertices,
                     int level) {
  // TODO: If this thread's vertex is unreached and has a neighbour at `level`, give it the next
  // level and set *found.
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
