#include <cstdio>

#include "parts.cuh"

extern __device__ int base;
__device__ int doubled(int value);

static __global__ void mark(int* out) {
  *out = doubled(base) + OFFSET;
}

int main() {
  int* values;
  cudaMallocManaged(&values, 2 * sizeof(int));
  mark<<<1, 1>>>(values);
  mark_elsewhere(values + 1);
  cudaDeviceSynchronize();
  std::printf("%d %d %s\n", values[0], values[1], greeting());
  release(values);
  release(values);
}
