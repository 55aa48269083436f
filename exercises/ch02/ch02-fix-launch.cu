// The launch that never happened. The lesson is in ch02-fix-launch.md, beside this file.
// TODO: Short arrays come out right, and long ones untouched. Find the one bug.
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
  vector_add<<<block_size, grid_size>>>(a, b, c, n);
}
