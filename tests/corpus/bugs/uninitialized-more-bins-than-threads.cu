// Each thread clears one bin, and there are twice as many bins as threads.
#include "../corpus.cuh"

__global__ void histogram(const int* data, unsigned* bins, int n) {
  __shared__ unsigned counts[128];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    atomicAdd(&counts[data[i]], 1);  // expect: uninitialized accumulator-not-cleared "counts["
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < 128; bin += blockDim.x) atomicAdd(&bins[bin], counts[bin]);
}

int main() {
  unsigned* bins = zeros<unsigned>(128);
  histogram<<<1, 64>>>(ramp<int>(128), bins, 128);
  return verify(bins, 128, [](int) { return 1; });
}
