// Each block adds its private bins to the result without an atomic.
#include "../corpus.cuh"

__global__ void histogram(const int* keys, int* result) {
  __shared__ int tally[64];
  tally[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&tally[keys[blockIdx.x * 64 + threadIdx.x] % 64], 1);
  __syncthreads();
  result[threadIdx.x] += tally[threadIdx.x];  // expect: race lost-update "result["
}

int main() {
  int* result = zeros<int>(64);
  histogram<<<3, 64>>>(ramp<int>(192), result);
  return verify(result, 64, [](int) { return 3; });
}
