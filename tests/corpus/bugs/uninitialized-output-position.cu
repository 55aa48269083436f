// The counter that hands out places in the output is never cleared.
#include "../corpus.cuh"

__global__ void keep_odd(const int* input, int* output, unsigned* kept) {
  const int value = input[threadIdx.x];
  if (value % 2 == 0) return;
  const unsigned place =
      atomicAdd(kept, 1);  // expect: uninitialized accumulator-not-cleared "kept"
  output[place] = value;
}

int main() {
  unsigned* kept = nullptr;
  cudaMalloc(&kept, sizeof(unsigned));
  keep_odd<<<1, 64>>>(ramp<int>(64), zeros<int>(64), kept);
  return verify_value(kept, 32);
}
