// A thread's private accumulators are not cleared.
#include "../corpus.cuh"

__global__ void coarse_sums(const float* input, float* output, int steps) {
  float sums[4];
  for (int step = 0; step < steps; ++step) {
    for (int c = 0; c < 4; ++c) {
      sums[c] += input[step];  // expect: uninitialized accumulator-not-cleared "sums[0]"
    }
  }
  for (int c = 0; c < 4; ++c) output[4 * threadIdx.x + c] = sums[c];
}

int main() {
  float* output = zeros<float>(128);
  coarse_sums<<<1, 32>>>(ramp<float>(5), output, 5);
  return verify(output, 128, [](int) { return 10; });
}
