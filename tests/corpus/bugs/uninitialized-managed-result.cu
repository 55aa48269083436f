// The host sees managed memory without any copy.
#include "../corpus.cuh"

__global__ void smallest(const int* input, int* result) {
  __shared__ int best;
  atomicMin(&best, input[threadIdx.x]);  // expect: uninitialized accumulator-not-cleared "best"
  __syncthreads();
  if (threadIdx.x == 0) *result = best;
}

int main() {
  int* result = nullptr;
  cudaMallocManaged(&result, sizeof(int));
  smallest<<<1, 64>>>(upload<int>(64, [](int i) { return i + 5; }), result);
  cudaDeviceSynchronize();
  return *result != 5;
}
