// Counting starts before the private bins have all been cleared.
#include "../corpus.cuh"

__global__ void histogram(const int* data, int* bins) {
  __shared__ int mine[16];
  int t = threadIdx.x;
  if (t < 16) mine[t] = 0;  // expect: race clear-during-atomics "mine["
  atomicAdd(&mine[data[blockIdx.x * 128 + t] % 16], 1);
  __syncthreads();
  if (t < 16) atomicAdd(&bins[t], mine[t]);
}

int main() {
  int* bins = zeros<int>(16);
  histogram<<<2, 128>>>(ramp<int>(256), bins);
  return verify(bins, 16, [](int) { return 16; });
}
