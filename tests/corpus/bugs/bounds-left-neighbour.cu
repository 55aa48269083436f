// The first element has no left neighbour.
#include "../corpus.cuh"

__global__ void difference(const int* input, int* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  output[i] = input[i] - input[i - 1];  // expect: out-of-bounds negative-index "input[-1]"
}

int main() {
  int* output = zeros<int>(300);
  difference<<<3, 128>>>(ramp<int>(300), output, 300);
  return verify(output, 300, [](int i) { return i > 0; });
}
