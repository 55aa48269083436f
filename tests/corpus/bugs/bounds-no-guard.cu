// The last block has 24 threads too many. Three accesses on two lines are one bug.
#include "../corpus.cuh"

__global__ void add(const float* a, const float* b, float* c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = a[i] + b[i];  // expect: out-of-bounds spare-threads "a[1000]"
  c[i] = sum;
}

int main() {
  const int n = 1000;
  float* c = zeros<float>(n);
  for (int repeat = 0; repeat < 2; ++repeat) add<<<4, 256>>>(ramp<float>(n), ramp<float>(n), c);
  return verify(c, n, [](int i) { return 2 * i; });
}
