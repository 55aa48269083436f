// The allocation is sized in elements. The copy fails, and the kernel's overrun is the same bug.
#include "../corpus.cuh"

__global__ void twice(float* data) {
  data[threadIdx.x] *= 2;
}

int main() {
  float h[64] = {};
  float* d = nullptr;
  cudaMalloc(&d, 64);
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);  // expect: out-of-bounds transfer-overrun
  twice<<<1, 64>>>(d);
  return cudaDeviceSynchronize() != cudaSuccess;
}
