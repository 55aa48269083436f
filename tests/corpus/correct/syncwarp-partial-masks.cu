// Order passes from lane 0 to lane 1 to lane 2 through masks that overlap, in different branches.
#include "../corpus.cuh"

__global__ void relay(int* out) {
  __shared__ int note;
  if (threadIdx.x == 0) {
    note = 42;
    __syncwarp(0b011);
  } else if (threadIdx.x == 1) {
    __syncwarp(0b011);
    __syncwarp(0b110);
  } else if (threadIdx.x == 2) {
    __syncwarp(0b110);
    *out = note;
  }
}

int main() {
  int* out = zeros<int>(1);
  relay<<<1, 32>>>(out);
  return verify_value(out, 42);
}
