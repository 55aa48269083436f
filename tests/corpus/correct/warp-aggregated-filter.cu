// One lane reserves slots for all the lanes of its warp that keep a value.
#include "../corpus.cuh"

__global__ void keep_odd(const int* in, int* out, int* count) {
  int value = in[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32;
  unsigned keepers = __ballot_sync(~0u, value % 2);
  if (value % 2 == 0) return;
  int leader = __ffs(keepers) - 1, first;
  if (lane == leader) first = atomicAdd(count, __popc(keepers));
  first = __shfl_sync(keepers, first, leader);
  out[first + __popc(keepers & ((1u << lane) - 1))] = value;
}

int main() {
  int* count = zeros<int>(1);
  keep_odd<<<2, 64>>>(ramp<int>(128), zeros<int>(64), count);
  return verify_value(count, 64);
}
