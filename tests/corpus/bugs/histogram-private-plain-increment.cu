// Private bins are still shared by the threads of a block.
#include "../corpus.cuh"

__global__ void histogram(const unsigned char* text, unsigned* bins) {
  __shared__ unsigned counts[4];
  if (threadIdx.x < 4) counts[threadIdx.x] = 0;
  __syncthreads();
  int bin = text[threadIdx.x] % 4;
  unsigned old = counts[bin];
  counts[bin] = old + 1;  // expect: race lost-update "counts["
  __syncthreads();
  if (threadIdx.x < 4) atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

int main() {
  unsigned* bins = zeros<unsigned>(4);
  histogram<<<1, 32>>>(ramp<unsigned char>(32), bins);
  return verify(bins, 4, [](int) { return 8; });
}
