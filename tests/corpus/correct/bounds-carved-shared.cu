// One dynamic array holds three of different types, and a second name for it is an alias.
#include "../corpus.cuh"

__global__ void carve(double* output) {
  extern __shared__ double values[];
  extern __shared__ char bytes[];
  const int n = blockDim.x, t = threadIdx.x;
  int* keys = reinterpret_cast<int*>(values + n);
  char* flags = bytes + n * (sizeof(double) + sizeof(int));
  values[t] = t;
  keys[t] = n - 1 - t;
  flags[t] = 1;
  __syncthreads();
  output[t] = values[keys[t]] + flags[keys[t]];
}

int main() {
  double* output = zeros<double>(33);
  carve<<<1, 33, 33 * 13>>>(output);
  return verify(output, 33, [](int i) { return 33 - i; });
}
