#include "parts.cuh"

__device__ int base = 20;

__device__ int doubled(int value) {
  return 2 * value;
}

static __global__ void mark(int* out) {
  *out = 7;
}

void mark_elsewhere(int* out) {
  mark<<<1, 1>>>(out);
}
