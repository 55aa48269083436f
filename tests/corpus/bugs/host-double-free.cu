// Two pointers are swapped wrongly, so both name the same allocation.
#include "../corpus.cuh"

int main() {
  float* front = zeros<float>(64);
  float* back = zeros<float>(64);
  front = back;
  back = front;
  cudaFree(front);
  cudaFree(back);  // expect: runtime-call double-free
  return 0;
}
