// One warp hands a row to another through a volatile flag in shared memory.
#include "../corpus.cuh"

__global__ void hand_over(int* out) {
  __shared__ int row[32];
  __shared__ volatile int ready;
  int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    row[lane] = lane;
    __syncwarp();
    __threadfence_block();
    if (lane == 0) ready = 1;
  } else {
    while (ready == 0) continue;
    __threadfence_block();
    out[lane] = row[31 - lane];
  }
}

int main() {
  int* out = zeros<int>(32);
  hand_over<<<1, 64>>>(out);
  return verify(out, 32, [](int i) { return 31 - i; });
}
