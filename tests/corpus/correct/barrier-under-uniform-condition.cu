// Barriers in branches and loops that depend on the block and the data, but not on the thread.
#include "../corpus.cuh"

__global__ void count_halvings(int* data, int* steps) {
  __shared__ int staged[64];
  int t = threadIdx.x, value = data[t], turns = 0;
  if (blockIdx.x == 1) {
    staged[t] = value;
    __syncthreads();
    value = staged[63 - t];
  }
  while (__syncthreads_or(value > 0)) {
    value /= 2;
    ++turns;
  }
  if (t == 0) steps[blockIdx.x] = turns;
}

int main() {
  int* steps = zeros<int>(2);
  count_halvings<<<2, 64>>>(ramp<int>(64), steps);
  return verify(steps, 2, [](int) { return 6; });
}
