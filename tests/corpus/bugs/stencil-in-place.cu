// A stencil that writes into the array which neighbouring blocks read.
#include "../corpus.cuh"

__global__ void relax(float* field, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0 || i >= n - 1) return;
  field[i] = (field[i - 1] + field[i + 1]) / 2;  // expect: race between-blocks "field["
}

int main() {
  float* field = ramp<float>(256);
  relax<<<4, 64>>>(field, 256);
  return verify(field, 256, [](int i) { return i; });
}
