// The filter never leaves the host.
#include "../corpus.cuh"

__constant__ float filter[3][3];

__global__ void total(float* output) {
  float sum = 0;
  for (int k = 0; k < 9; ++k) {
    sum += filter[k / 3][k % 3];  // expect: uninitialized constant-never-filled "filter[0][0]"
  }
  output[threadIdx.x] = sum;
}

int main() {
  float* output = zeros<float>(32);
  total<<<1, 32>>>(output);
  return verify_value(output, 9);
}
