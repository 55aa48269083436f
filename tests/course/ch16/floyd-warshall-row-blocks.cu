// Bellman-Ford from every source at once. A block keeps its row of the table in shared memory.

constexpr int NO_PATH = 1000000000;

__global__ void from_source(const int* weights, int* distances, int n) {
  extern __shared__ int known[];
  int* row = distances + blockIdx.x * n;
  for (int j = threadIdx.x; j < n; j += blockDim.x) row[j] = j == blockIdx.x ? 0 : NO_PATH;
  bool improved;
  do {
    for (int j = threadIdx.x; j < n; j += blockDim.x) known[j] = row[j];
    __syncthreads();
    improved = false;
    for (int j = threadIdx.x; j < n; j += blockDim.x) {
      int best = known[j];
      for (int k = 0; k < n; ++k) best = min(best, known[k] + weights[k * n + j]);
      improved |= best < known[j];
      row[j] = best;
    }
  } while (__syncthreads_or(improved));
}

extern "C" void solve(const int* weights, int* distances, int n) {
  from_source<<<n, min(n, 256), n * sizeof(int)>>>(weights, distances, n);
}
