// The input's index has the block in it, and the output's has not.
#include "../corpus.cuh"

__global__ void twice(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[threadIdx.x] = 2 * in[i];  // expect: race same-elements "out["
}

int main() {
  float* out = zeros<float>(256);
  twice<<<4, 64>>>(ramp<float>(256), out);
  return verify(out, 256, [](int i) { return 2 * i; });
}
