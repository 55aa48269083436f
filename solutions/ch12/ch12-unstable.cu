// A filter that may change the order: each kept value draws its place from an atomic counter.

constexpr int THREADS = 256;

__global__ void filter(const int* input, int* output, int* count, int n, int threshold) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool keep = i < n && input[i] > threshold;

  if (keep) {
    // The value from before the addition, which no other thread gets.
    int place = atomicAdd(count, 1);
    output[place] = input[i];
  }
}

extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  cudaMemsetAsync(count, 0, sizeof(int));

  int blocks = (n + THREADS - 1) / THREADS;
  filter<<<blocks, THREADS>>>(input, output, count, n, threshold);
}
