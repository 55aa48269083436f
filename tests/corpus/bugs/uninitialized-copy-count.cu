// cudaMemcpy is given a number of elements.
#include "../corpus.cuh"

__global__ void twice(const float* input, float* output) {
  output[threadIdx.x] = 2 * input[threadIdx.x];  // expect: uninitialized count-as-size "input["
}

int main() {
  const int n = 64;
  float host[n] = {};
  float* input = nullptr;
  cudaMalloc(&input, n * sizeof(float));
  cudaMemcpy(input, host, n, cudaMemcpyHostToDevice);
  float* output = zeros<float>(n);
  twice<<<1, n>>>(input, output);
  return verify(output, n, [](int) { return 0; });
}
