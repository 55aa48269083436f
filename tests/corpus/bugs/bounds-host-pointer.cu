// The kernel is given the host's array and not its copy.
#include "../corpus.cuh"

__global__ void twice(const float* input, float* output) {
  output[threadIdx.x] = 2 * input[threadIdx.x];  // expect: out-of-bounds host-pointer "input[0]"
}

int main() {
  float host[64] = {};
  float* output = zeros<float>(64);
  twice<<<1, 64>>>(host, output);
  return verify(output, 64, [](int) { return 0; });
}
