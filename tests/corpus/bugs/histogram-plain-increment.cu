// Bins in global memory, counted with ++.
#include "../corpus.cuh"

__global__ void histogram(const int* data, int* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[data[i] % 8]++;  // expect: race lost-update "bins["
}

int main() {
  int* bins = zeros<int>(8);
  histogram<<<2, 64>>>(ramp<int>(128), bins);
  return verify(bins, 8, [](int) { return 16; });
}
