// The sum starts from nothing.
#include "../corpus.cuh"

__global__ void row_sums(const float* matrix, float* sums, int width) {
  float sum;
  for (int k = 0; k < width; ++k) {
    sum += matrix[threadIdx.x * width + k];  // expect: uninitialized variable-not-set "sum"
  }
  sums[threadIdx.x] = sum;
}

int main() {
  float* sums = zeros<float>(32);
  row_sums<<<1, 32>>>(ramp<float>(64), sums, 2);
  return verify(sums, 32, [](int i) { return 4 * i + 1; });
}
