// Every thread stores the same values, and then reads them with no barrier.
#include "../corpus.cuh"

__global__ void weigh(const int* weights, int* out, int* ran) {
  __shared__ int table[4];
  __shared__ int offset;
  offset = 100;
  for (int k = 0; k < 4; ++k) table[k] = weights[k];
  out[blockIdx.x * 96 + threadIdx.x] = table[threadIdx.x % 4] + offset;
  *ran = 1;
}

int main() {
  int* out = zeros<int>(192);
  weigh<<<2, 96>>>(ramp<int>(4), out, zeros<int>(1));
  return verify(out, 192, [](int i) { return 100 + i % 4; });
}
