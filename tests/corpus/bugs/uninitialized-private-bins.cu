// The block's private histogram is never cleared.
#include "../corpus.cuh"

__global__ void histogram(const int* data, unsigned* bins) {
  __shared__ unsigned counts[8];
  const int bin = data[blockIdx.x * blockDim.x + threadIdx.x] % 8;
  atomicAdd(&counts[bin], 1);  // expect: uninitialized accumulator-not-cleared "counts["
  __syncthreads();
  if (threadIdx.x < 8 && counts[threadIdx.x] > 0) {
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
  }
}

int main() {
  unsigned* bins = zeros<unsigned>(8);
  histogram<<<2, 64>>>(ramp<int>(128), bins);
  return verify(bins, 8, [](int) { return 16; });
}
