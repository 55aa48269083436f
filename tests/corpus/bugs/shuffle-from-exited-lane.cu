// Threads past the end return, and the rest of their warp shuffles from them.
#include "../corpus.cuh"

__global__ void sum(const int* in, int* total, int n) {
  if (threadIdx.x >= n) return;
  int value = in[threadIdx.x];
  for (int reach = 16; reach > 0; reach /= 2) {
    value += __shfl_down_sync(~0u, value, reach);  // expect: barrier shuffle-from-absent-lane
  }
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

int main() {
  int* total = zeros<int>(1);
  sum<<<1, 64>>>(ramp<int>(50), total, 50);
  return verify_value(total, 49 * 25);
}
