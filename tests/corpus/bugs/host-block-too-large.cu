// A block holds at most 1024 threads, and nobody asks whether the launch worked.
#include "../corpus.cuh"

__global__ void number(int* output) {
  output[threadIdx.x] = threadIdx.x;
}

int main() {
  int* output = nullptr;
  cudaMalloc(&output, 2048 * sizeof(int));
  number<<<1, 2048>>>(output);  // expect: launch block-size
  return verify(output, 2048, [](int i) { return i; });
}
