// A helper is told that the caller's array is longer than it is.
#include "../corpus.cuh"

__device__ void load(float* to, const float* from, int count) {
  for (int k = 0; k < count; ++k) {
    to[k] = from[k];  // expect: out-of-bounds array-too-small "patch[2][0]"
  }
}

__global__ void corners(const float* input, float* output, int count) {
  float patch[2][3];
  load(&patch[0][0], input + threadIdx.x, count);
  output[threadIdx.x] = patch[0][0] + patch[1][2];
}

int main() {
  float* output = zeros<float>(32);
  corners<<<1, 32>>>(ramp<float>(48), output, 9);
  return verify(output, 32, [](int i) { return 2 * i + 5; });
}
