// A histogram with private bins. The lesson is in ch09-fix-bins.md, beside this file.
// TODO: This is right for ASCII text, and wrong for other bytes. Find out why, and mend it.

constexpr int BINS = 256;
constexpr int THREADS = 128;
constexpr int BYTES_PER_THREAD = 64;

__global__ void histogram(const unsigned char* input, unsigned* bins, int n) {
  __shared__ unsigned counts[BINS];
  int bin = threadIdx.x;
  if (bin < BINS) counts[bin] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[input[i]], 1);
  }
  __syncthreads();

  if (bin < BINS) atomicAdd(&bins[bin], counts[bin]);
}

extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof(unsigned));
  int per_block = THREADS * BYTES_PER_THREAD;
  histogram<<<(n + per_block - 1) / per_block, THREADS>>>(input, bins, n);
}
