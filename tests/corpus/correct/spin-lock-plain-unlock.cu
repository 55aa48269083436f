// The lock is released with a plain store after a fence.
#include "../corpus.cuh"

__global__ void tally(int* mutex, int* votes) {
  while (atomicExch(mutex, 1) != 0) continue;
  __threadfence();
  *votes += 2;
  __threadfence();
  *mutex = 0;  // expect note: race plain-store-to-atomic "mutex"
}

int main() {
  int* votes = zeros<int>(1);
  tally<<<6, 1>>>(zeros<int>(1), votes);
  return verify_value(votes, 12);
}
