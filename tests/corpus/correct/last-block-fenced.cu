// All threads write and fence; one signals; the last block fences, sums and resets the counter.
#include "../corpus.cuh"

__device__ unsigned finished;

__global__ void sum_rows(int* rows, int* totals) {
  __shared__ bool is_last;
  rows[blockIdx.x * 64 + threadIdx.x] = blockIdx.x + threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(&finished, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  int sum = 0;
  for (int row = 0; row < gridDim.x; ++row) sum += rows[row * 64 + 63 - threadIdx.x];
  totals[threadIdx.x] = sum;
  if (threadIdx.x == 33) finished = 0;
}

int main() {
  int *rows = zeros<int>(5 * 64), *totals = zeros<int>(64);
  for (int repeat = 0; repeat < 2; ++repeat) sum_rows<<<5, 64>>>(rows, totals);
  return verify(totals, 64, [](int i) { return 10 + 5 * (63 - i); });
}
