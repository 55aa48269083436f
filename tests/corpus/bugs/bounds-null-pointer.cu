// The helper allocates into its own copy of the pointer.
#include "../corpus.cuh"

__global__ void number(int* output) {
  output[threadIdx.x] = threadIdx.x;  // expect: out-of-bounds null-pointer "output[0]"
}

void allocate(int* pointer, int n) {
  cudaMalloc(&pointer, n * sizeof(int));
}

int main() {
  int* output = nullptr;
  allocate(output, 64);
  number<<<1, 64>>>(output);
  return cudaDeviceSynchronize() != cudaSuccess;
}
