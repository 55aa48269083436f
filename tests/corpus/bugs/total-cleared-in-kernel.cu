// The first thread of the grid clears the total, but its block need not run first.
#include "../corpus.cuh"

__global__ void sum(const int* in, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *total = 0;  // expect: race clear-during-atomics "total"
  __syncthreads();
  atomicAdd(total, in[i]);
}

int main() {
  int* total = zeros<int>(1);
  sum<<<4, 64>>>(ramp<int>(256), total);
  return verify_value(total, 255 * 128);
}
