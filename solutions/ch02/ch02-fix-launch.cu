// The grid's size comes first in a launch, and the block's second.
#include <cstdio>

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

int divide_rounding_up(int count, int size) {
  return (count + size - 1) / size;
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int block_size = 256;
  int grid_size = divide_rounding_up(n, block_size);
  // Swapped, they give as many threads in all. That works until a block needs more than 1,024.
  vector_add<<<grid_size, block_size>>>(a, b, c, n);

  cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) {
    printf("launch: %s\n", cudaGetErrorString(error));
  }
}
