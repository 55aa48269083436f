// Spare threads never set their value, but add it.
#include "../corpus.cuh"

__global__ void sum(const int* input, int* total, int n) {
  int value;
  if (threadIdx.x < n) value = input[threadIdx.x];
  atomicAdd(total, value);  // expect: uninitialized variable-not-set "value"
}

int main() {
  int* total = zeros<int>(1);
  sum<<<1, 64>>>(ramp<int>(50), total, 50);
  return verify_value(total, 49 * 25);
}
