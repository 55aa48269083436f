// 100 / 256 is no blocks at all. The second kernel then reads what the first never wrote.
#include "../corpus.cuh"

__global__ void number(int* output, int n) {
  if (threadIdx.x < n) output[threadIdx.x] = threadIdx.x;
}

__global__ void twice(int* data) {
  data[threadIdx.x] *= 2;
}

int main() {
  const int n = 100;
  int* data = nullptr;
  cudaMalloc(&data, n * sizeof(int));
  number<<<n / 256, 256>>>(data, n);  // expect: launch empty-grid
  twice<<<1, n>>>(data);
  return verify(data, n, [](int i) { return 2 * i; });
}
