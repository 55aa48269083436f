// The grid's maximum is used in the kernel that is still computing it.
#include "../corpus.cuh"

__global__ void normalise(int* data, int* largest) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMax(largest, data[i]);
  __syncthreads();
  data[i] -= *largest;  // expect: race read-during-atomics "largest"
}

int main() {
  int* data = ramp<int>(192);
  normalise<<<3, 64>>>(data, zeros<int>(1));
  return verify(data, 192, [](int i) { return i - 191; });
}
