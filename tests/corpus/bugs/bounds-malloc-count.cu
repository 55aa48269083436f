// cudaMalloc is given a number of elements.
#include "../corpus.cuh"

__global__ void number(float* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = i;  // expect: out-of-bounds size-in-elements "output[100]"
}

int main() {
  const int n = 400;
  float* output = nullptr;
  cudaMalloc(&output, n);
  number<<<4, 128>>>(output, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
