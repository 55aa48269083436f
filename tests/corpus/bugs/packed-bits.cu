// Neighbouring threads set their own bits, but of one word.
#include "../corpus.cuh"

__global__ void mark(unsigned* words) {
  int i = threadIdx.x;
  words[i / 32] |= 1u << (i % 32);  // expect: race lost-update "words["
}

int main() {
  unsigned* words = zeros<unsigned>(2);
  mark<<<1, 64>>>(words);
  return verify(words, 2, [](int) { return ~0u; });
}
