// A kernel uses the result of one in another stream.
#include "../corpus.cuh"

__global__ void fill(int* data) {
  data[threadIdx.x] = threadIdx.x;
}

__global__ void negate(const int* data, int* out) {
  out[threadIdx.x] = -data[threadIdx.x];  // expect: race between-streams "data["
}

int main() {
  int *data = zeros<int>(64), *out = zeros<int>(64);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  fill<<<1, 64, 0, first>>>(data);
  negate<<<1, 64, 0, second>>>(data, out);
  return verify(out, 64, [](int i) { return -i; });
}
