// The last block to finish adds up the partial sums, but nobody fences.
#include "../corpus.cuh"

__global__ void sum(const int* in, int* partial, unsigned* done, int* total) {
  if (threadIdx.x != 0) return;
  partial[blockIdx.x] = in[blockIdx.x];  // expect: race missing-fence "partial["
  if (atomicAdd(done, 1) != gridDim.x - 1) return;
  for (int b = 0; b < gridDim.x; ++b) *total += partial[b];
}

int main() {
  int* total = zeros<int>(1);
  sum<<<8, 32>>>(ramp<int>(8), zeros<int>(8), zeros<unsigned>(1), total);
  return verify_value(total, 28);
}
