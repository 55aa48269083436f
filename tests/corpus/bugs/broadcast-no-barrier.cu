// One thread fetches a factor for its block, and the others do not wait for it.
#include "../corpus.cuh"

__global__ void scale(float* data, const float* factors) {
  __shared__ float factor;
  if (threadIdx.x == 0) factor = factors[blockIdx.x];
  data[blockIdx.x * blockDim.x + threadIdx.x] *= factor;  // expect: race missing-barrier "factor"
}

int main() {
  float* data = ramp<float>(256);
  scale<<<2, 128>>>(data, ramp<float>(2));
  return verify(data, 256, [](int i) { return i / 128 * i; });
}
