// Breadth-first search by pushing. The lesson is in ch18-push.md, beside this file.

constexpr int THREADS = 256;
constexpr int UNREACHED = -1;

__global__ void begin(const int* source, int* levels, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex < vertices) levels[vertex] = vertex == *source ? 0 : UNREACHED;
}

__global__ void push(const int* starts, const int* to, int* levels, int* found, int vertices,
                     int level) {
  // TODO: If this thread's vertex is at `level`, give its unreached neighbours the next level.
  // Set *found if there is any.
}

int blocks_for(int count) {
  return (count + THREADS - 1) / THREADS;
}

extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      int* levels, int vertices, int edges) {
  int* d_found;
  cudaMalloc(&d_found, sizeof(int));
  begin<<<blocks_for(vertices), THREADS>>>(source, levels, vertices);

  // TODO: Launch push for level 0, 1, 2 and so on, until a round finds no new vertex.

  cudaFree(d_found);
}
