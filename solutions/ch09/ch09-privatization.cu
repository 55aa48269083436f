// A histogram of bytes, in which each block counts into bins of its own.

constexpr int BINS = 256;
constexpr int THREADS = 1024;

__global__ void histogram(const unsigned char* input, unsigned* bins, int n) {
  __shared__ unsigned counts[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();  // Nobody counts until every bin is clear.

  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[input[i]], 1);
  __syncthreads();  // Nobody merges until every byte is counted.

  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
    if (counts[bin] > 0) atomicAdd(&bins[bin], counts[bin]);
  }
}

extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  // Only before the launch is it certain that no block has begun to count.
  cudaMemset(bins, 0, BINS * sizeof(unsigned));
  histogram<<<(n + THREADS - 1) / THREADS, THREADS>>>(input, bins, n);
}
