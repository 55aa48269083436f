// An unsigned index is never below zero, so the guard does nothing.
#include "../corpus.cuh"

__global__ void shift(const int* input, int* output, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned left = i - 1;
  if (i < n) output[i] = input[left];  // expect: out-of-bounds negative-index "input[-1]"
}

int main() {
  int* output = zeros<int>(64);
  shift<<<1, 64>>>(ramp<int>(64), output, 64);
  return verify(output, 64, [](int i) { return i > 0 ? i - 1 : 0; });
}
