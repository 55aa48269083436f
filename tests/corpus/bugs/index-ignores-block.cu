// Every block does the first block's work. The values agree, so it is no race, but worth a note.
#include "../corpus.cuh"

__global__ void add(const float* a, const float* b, float* c) {
  int i = threadIdx.x;
  c[i] = a[i] + b[i];  // expect note: race same-elements "c["
}

int main() {
  float* c = zeros<float>(256);
  add<<<4, 64>>>(ramp<float>(256), ramp<float>(256), c);
  return verify(c, 256, [](int i) { return 2 * i; });
}
