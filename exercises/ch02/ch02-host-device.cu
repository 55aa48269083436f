// Host and device memory. The lesson is in ch02-host-device.md, beside this file.
#include <cstdio>

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

// Wrap each CUDA call in this, as in check(cudaFree(d_a), "freeing a").
void check(cudaError_t error, const char* step) {
  if (error != cudaSuccess) {
    printf("%s failed: %s\n", step, cudaGetErrorString(error));
  }
}

// This time a, b and c are HOST pointers to n floats each.
extern "C" void solve(const float* a, const float* b, float* c, int n) {
  // TODO: Allocate three arrays on the device.

  // TODO: Copy the inputs to the device.

  // TODO: Launch vector_add on the device's arrays.

  // TODO: Copy the result back into c.

  // TODO: Free what you allocated.
}
