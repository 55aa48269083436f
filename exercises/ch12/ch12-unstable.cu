// A filter that may change the order. The lesson is in ch12-unstable.md, beside this file.

constexpr int THREADS = 256;

__global__ void filter(const int* input, int* output, int* count, int n, int threshold) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: If this thread has a value to keep, get a place for it and store it there.
}

// input, output and count are device pointers. *count arrives holding garbage.
extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  // TODO: Prepare the counter.

  int blocks = (n + THREADS - 1) / THREADS;
  filter<<<blocks, THREADS>>>(input, output, count, n, threshold);
}
