// A spin lock with no fence before it is released.
#include "../corpus.cuh"

__global__ void deposit(int* lock, int* balance) {
  for (int tries = 0; tries < 100000; ++tries) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    *balance += 10;  // expect: race missing-fence "balance"
    atomicExch(lock, 0);
    return;
  }
}

int main() {
  int* balance = zeros<int>(1);
  deposit<<<6, 1>>>(zeros<int>(1), balance);
  return verify_value(balance, 60);
}
