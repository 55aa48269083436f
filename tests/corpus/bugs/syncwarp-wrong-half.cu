// Each half of a warp waits for itself, and then reads from the other half.
#include "../corpus.cuh"

__global__ void swap_halves(int* data) {
  __shared__ int staged[32];
  int lane = threadIdx.x;
  staged[lane] = data[lane];
  __syncwarp(lane < 16 ? 0x0000ffff : 0xffff0000);
  data[lane] = staged[lane ^ 16];  // expect: race lockstep "staged["
}

int main() {
  int* data = ramp<int>(32);
  swap_halves<<<1, 32>>>(data);
  return verify(data, 32, [](int i) { return i ^ 16; });
}
