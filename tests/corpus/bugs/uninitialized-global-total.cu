// Fresh device memory often happens to be zero, so this often works.
#include "../corpus.cuh"

__global__ void sum(const int* input, int* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  atomicAdd(total, input[i]);  // expect: uninitialized accumulator-not-cleared "total[0]"
}

int main() {
  int* total = nullptr;
  cudaMalloc(&total, sizeof(int));
  sum<<<2, 64>>>(ramp<int>(100), total, 100);
  return verify_value(total, 4950);
}
