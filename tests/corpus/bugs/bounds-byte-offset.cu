// Pointer arithmetic already counts in elements.
#include "../corpus.cuh"

__global__ void number(int* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) *(output + i * sizeof(int)) = i;  // expect: out-of-bounds far-overrun "output[200]"
}

int main() {
  int* output = zeros<int>(200);
  number<<<2, 128>>>(output, 200);
  return verify(output, 200, [](int i) { return i; });
}
