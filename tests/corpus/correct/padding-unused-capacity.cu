// A filter's whole output buffer is copied back, and the host looks only at what was kept.
#include "../corpus.cuh"

__global__ void keep_odd(const int* input, int* output, unsigned* kept) {
  if (input[threadIdx.x] % 2 != 0) output[atomicAdd(kept, 1)] = 1;
}

int main() {
  int h[64];
  int* d = nullptr;
  cudaMalloc(&d, sizeof(h));
  unsigned* kept = zeros<unsigned>(1);
  keep_odd<<<1, 64>>>(ramp<int>(64), d, kept);
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);  // expect note: uninitialized never-written
  return verify_value(kept, 32) + (h[31] != 1);
}
