// Nothing is copied back, so what is left in global memory is the result.
#include "../corpus.cuh"

__global__ void reverse(float* output) {
  __shared__ float tile[64];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1;
  __syncthreads();
  output[threadIdx.x] = tile[63 - threadIdx.x];  // expect: uninitialized partly-filled "tile["
}

int main() {
  float* output = nullptr;
  cudaMalloc(&output, 64 * sizeof(float));
  reverse<<<1, 64>>>(output);
  return cudaFree(output) != cudaSuccess;
}
