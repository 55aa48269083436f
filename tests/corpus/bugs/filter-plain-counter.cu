// Output slots come from a counter that is incremented without an atomic.
#include "../corpus.cuh"

__device__ int kept;

__global__ void keep_even(const int* in, int* out) {
  int value = in[threadIdx.x];
  if (value % 2 == 0) {
    int slot = kept++;  // expect: race lost-update "kept"
    out[slot] = value;
  }
}

int main() {
  int* out = zeros<int>(64);
  keep_even<<<1, 64>>>(ramp<int>(64), out);
  return verify(out, 32, [](int i) { return 2 * i; });
}
