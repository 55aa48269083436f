// Shared memory is indexed by the thread's place in the grid.
#include "../corpus.cuh"

__global__ void reverse_blocks(int* data) {
  __shared__ int tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[i] = data[i];  // expect: out-of-bounds global-index-in-shared "tile[64]"
  __syncthreads();
  data[i] = tile[63 - threadIdx.x];
}

int main() {
  int* data = ramp<int>(256);
  reverse_blocks<<<4, 64>>>(data);
  return verify(data, 256, [](int i) { return i ^ 63; });
}
