// __syncthreads() used as if it held the whole grid.
#include "../corpus.cuh"

__global__ void sum(const int* in, int* partial, int* total) {
  if (threadIdx.x == 0) partial[blockIdx.x] = in[2 * blockIdx.x] + in[2 * blockIdx.x + 1];
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    int all = 0;
    for (int b = 0; b < gridDim.x; ++b)
      all += partial[b];  // expect: race between-blocks "partial["
    *total = all;
  }
}

int main() {
  int* total = zeros<int>(1);
  sum<<<8, 32>>>(ramp<int>(16), zeros<int>(8), total);
  return verify_value(total, 120);
}
