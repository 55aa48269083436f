// An atomic for one block, used by several.
#include "../corpus.cuh"

__global__ void count(int* total) {
  atomicAdd_block(total, 1);  // expect: race narrow-scope "total"
}

int main() {
  int* total = zeros<int>(1);
  count<<<4, 32>>>(total);
  return verify_value(total, 128);
}
