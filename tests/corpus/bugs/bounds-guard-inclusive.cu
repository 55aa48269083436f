// The guard lets thread n through.
#include "../corpus.cuh"

__global__ void twice(int* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) data[i] *= 2;  // expect: out-of-bounds off-by-one "data[1000]"
}

int main() {
  int* data = ramp<int>(1000);
  twice<<<4, 256>>>(data, 1000);
  return verify(data, 1000, [](int i) { return 2 * i; });
}
