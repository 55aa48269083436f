// A table of zeros that the host really sent.
#include "../corpus.cuh"

__constant__ float bias[4];

__global__ void add_bias(float* data) {
  data[threadIdx.x] += bias[threadIdx.x % 4];
}

int main() {
  const float none[4] = {};
  cudaMemcpyToSymbol(bias, none, sizeof(none));
  float* data = ramp<float>(32);
  add_bias<<<1, 32>>>(data);
  return verify(data, 32, [](int i) { return i; });
}
