// Arrays are carved from one allocation, and a pointer into its middle is indexed backwards.
#include "../corpus.cuh"

__global__ void mirror(const int* centre, int* output) {
  const int t = threadIdx.x;
  output[t] = centre[t] + centre[-1 - t];
}

int main() {
  int* pool = ramp<int>(96);
  mirror<<<1, 32>>>(pool + 32, pool + 64);
  return verify(pool + 64, 32, [](int) { return 63; });
}
