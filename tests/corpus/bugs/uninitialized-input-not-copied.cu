// The input is allocated but never sent. The value passes through a second kernel.
#include "../corpus.cuh"

__global__ void square(const int* input, int* squares) {
  const int value = input[threadIdx.x];  // expect: uninitialized never-filled "input["
  squares[threadIdx.x] = value * value;
}

__global__ void negate(const int* squares, int* output) {
  output[threadIdx.x] = -squares[threadIdx.x];
}

int main() {
  int* input = nullptr;
  cudaMalloc(&input, 64 * sizeof(int));
  int* squares = zeros<int>(64);
  int* output = zeros<int>(64);
  square<<<1, 64>>>(input, squares);
  negate<<<1, 64>>>(squares, output);
  return verify(output, 64, [](int i) { return -i * i; });
}
