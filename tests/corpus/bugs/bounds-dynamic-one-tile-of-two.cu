// Two tiles are carved from memory that was sized for one.
#include "../corpus.cuh"

__global__ void swap_reversed(int* a, int* b) {
  extern __shared__ int tiles[];
  int* second = tiles + blockDim.x;
  const int t = threadIdx.x;
  tiles[t] = a[t];
  second[t] = b[t];  // expect: out-of-bounds dynamic-shared-too-small "tiles[64]"
  __syncthreads();
  a[t] = second[63 - t];
  b[t] = tiles[63 - t];
}

int main() {
  int* a = zeros<int>(64);
  swap_reversed<<<1, 64, 64 * sizeof(int)>>>(a, ramp<int>(64));
  return verify(a, 64, [](int i) { return 63 - i; });
}
