// The loop takes one tap more than the filter has.
#include "../corpus.cuh"

__constant__ float filter[3];

__global__ void convolve(const float* padded, float* output, int taps) {
  float sum = 0;
  for (int k = 0; k <= taps; ++k) {
    const float weight = filter[k];  // expect: out-of-bounds off-by-one "filter[3]"
    sum += weight * padded[threadIdx.x + k];
  }
  output[threadIdx.x] = sum;
}

int main() {
  const float weights[3] = {1, 1, 1};
  cudaMemcpyToSymbol(filter, weights, sizeof(weights));
  float* output = zeros<float>(32);
  convolve<<<1, 32>>>(ramp<float>(40), output, 3);
  return verify(output, 32, [](int i) { return 3 * i + 3; });
}
