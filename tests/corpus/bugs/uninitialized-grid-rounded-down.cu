// 1000 / 256 is three blocks.
#include "../corpus.cuh"

__global__ void number(int* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = i;
}

int main() {
  const int n = 1000;
  int h[n];
  int* d = nullptr;
  cudaMalloc(&d, sizeof(h));
  number<<<n / 256, 256>>>(d, n);
  const cudaMemcpyKind back = cudaMemcpyDeviceToHost;
  cudaMemcpy(h, d, sizeof(h), back);  // expect: uninitialized grid-too-small "output[768]"
  return h[n - 1] != n - 1;
}
