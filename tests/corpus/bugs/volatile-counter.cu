// `volatile` does not make an increment atomic.
#include "../corpus.cuh"

__global__ void count_blocks(volatile int* counter) {
  if (threadIdx.x == 0) *counter = *counter + 1;  // expect: race lost-update "counter"
}

int main() {
  int* counter = zeros<int>(1);
  count_blocks<<<8, 32>>>(counter);
  return verify_value(counter, 8);
}
