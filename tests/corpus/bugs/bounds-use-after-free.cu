// The input is freed before the second kernel has used it.
#include "../corpus.cuh"

__global__ void accumulate(const int* input, int* sums) {
  sums[threadIdx.x] += input[threadIdx.x];  // expect: out-of-bounds use-after-free "input[0]"
}

int main() {
  int* input = ramp<int>(64);
  int* sums = zeros<int>(64);
  accumulate<<<1, 64>>>(input, sums);
  cudaFree(input);
  accumulate<<<1, 64>>>(input, sums);
  return verify(sums, 64, [](int i) { return 2 * i; });
}
