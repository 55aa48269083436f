// 26 letters in groups of four make seven bins.
#include "../corpus.cuh"

__device__ unsigned bins[26 / 4];

__global__ void count(const char* text, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  atomicAdd(&bins[(text[i] - 'a') / 4], 1);  // expect: out-of-bounds off-by-one "bins[6]"
}

int main() {
  count<<<1, 128>>>(upload<char>(100, [](int i) { return 'a' + i % 26; }), 100);
  return cudaDeviceSynchronize() != cudaSuccess;
}
