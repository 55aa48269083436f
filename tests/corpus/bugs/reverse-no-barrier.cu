// Reverses an array through dynamic shared memory, with no barrier.
#include "../corpus.cuh"

__global__ void reverse(int* data, int n) {
  extern __shared__ int staged[];
  int t = threadIdx.x;
  staged[t] = data[t];
  data[t] = staged[n - 1 - t];  // expect: race missing-barrier "staged["
}

int main() {
  int* data = ramp<int>(128);
  reverse<<<1, 128, 128 * sizeof(int)>>>(data, 128);
  return verify(data, 128, [](int i) { return 127 - i; });
}
