// The scratch array is allocated on every call and never freed.
#include "../corpus.cuh"

__global__ void number(int* output) {
  output[threadIdx.x] = threadIdx.x;
}

int step() {
  int* scratch = nullptr;
  cudaMalloc(&scratch, 64 * sizeof(int));  // expect note: leak never-freed
  number<<<1, 64>>>(scratch);
  return verify(scratch, 64, [](int i) { return i; });
}

int main() {
  return step() + step();
}
