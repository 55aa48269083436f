// The mask has 16 bits, and 32 lanes make the call.
#include "../corpus.cuh"

__global__ void neighbours(int* data) {
  int value = data[threadIdx.x];
  data[threadIdx.x] = __shfl_xor_sync(0xffff, value, 1);  // expect: barrier lane-not-in-mask
}

int main() {
  int* data = ramp<int>(32);
  neighbours<<<1, 32>>>(data);
  return verify(data, 32, [](int i) { return i ^ 1; });
}
