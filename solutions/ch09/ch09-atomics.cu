// A histogram of bytes, with one thread and one atomic addition for each byte.

constexpr int BINS = 256;
constexpr int THREADS = 1024;

__global__ void histogram(const unsigned char* input, unsigned* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Any number of threads may want this bin at once.
  if (i < n) atomicAdd(&bins[input[i]], 1);
}

extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  // Only before the launch is it certain that no block has begun to count.
  cudaMemset(bins, 0, BINS * sizeof(unsigned));
  histogram<<<(n + THREADS - 1) / THREADS, THREADS>>>(input, bins, n);
}
