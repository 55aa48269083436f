// A filter with one atomic per warp. The lesson is in ch12-warp-aggregated.md, beside this file.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void filter(const int* input, int* output, int* count, int n, int threshold) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % WARP;
  bool keep = i < n && input[i] > threshold;

  // TODO: Find out which lanes of this warp keep their values.

  // TODO: Have one lane get places for all of them, and tell the others where those start.

  // TODO: Store this lane's value, if it is kept, at its own place among them.
}

// input, output and count are device pointers.
extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  cudaMemsetAsync(count, 0, sizeof(int));

  int blocks = (n + THREADS - 1) / THREADS;
  filter<<<blocks, THREADS>>>(input, output, count, n, threshold);
}
