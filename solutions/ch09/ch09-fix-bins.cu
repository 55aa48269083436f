// A histogram with private bins, for blocks of any size.

constexpr int BINS = 256;
constexpr int THREADS = 128;
constexpr int BYTES_PER_THREAD = 64;

__global__ void histogram(const unsigned char* input, unsigned* bins, int n) {
  __shared__ unsigned counts[BINS];
  // There may be more bins than threads, so each thread looks after as many as it takes.
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[input[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&bins[bin], counts[bin]);
}

extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof(unsigned));
  int per_block = THREADS * BYTES_PER_THREAD;
  histogram<<<(n + per_block - 1) / per_block, THREADS>>>(input, bins, n);
}
