// Doubles are carved out after an odd number of ints.
#include "../corpus.cuh"

__global__ void weigh(double* output, int n) {
  extern __shared__ int keys[];
  double* values = reinterpret_cast<double*>(keys + n);
  const int t = threadIdx.x;
  keys[t] = t;
  values[t] = 2;  // expect: out-of-bounds misaligned "keys[33]"
  __syncthreads();
  output[t] = keys[n - 1 - t] * values[n - 1 - t];
}

int main() {
  double* output = zeros<double>(33);
  weigh<<<1, 33, 33 * 12>>>(output, 33);
  return verify(output, 33, [](int i) { return 2 * (32 - i); });
}
