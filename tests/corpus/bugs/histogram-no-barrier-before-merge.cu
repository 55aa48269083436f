// The private bins are merged before counting has ended.
#include "../corpus.cuh"

__global__ void histogram(const int* samples, int* totals) {
  __shared__ int local[32];
  int id = threadIdx.x;
  if (id < 32) local[id] = 0;
  __syncthreads();
  atomicAdd(&local[samples[blockIdx.x * 96 + id] % 32], 1);
  if (id < 32) atomicAdd(&totals[id], local[id]);  // expect: race read-during-atomics "local["
}

int main() {
  int* totals = zeros<int>(32);
  histogram<<<2, 96>>>(ramp<int>(192), totals);
  return verify(totals, 32, [](int) { return 6; });
}
