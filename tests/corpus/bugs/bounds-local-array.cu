// The optimiser keeps these arrays in registers and deletes the overrun.
#include "../corpus.cuh"

__global__ void sum_of_four(const int* input, int* output) {
  int values[4];
  int weights[4] = {1, 1, 1, 1};
  for (int k = 0; k <= 4; ++k) {
    values[k] = input[threadIdx.x + k];  // expect: out-of-bounds off-by-one "values[4]"
  }
  int sum = 0;
  for (int k = 0; k < 4; ++k) sum += values[k] * weights[k];
  output[threadIdx.x] = sum;
}

int main() {
  int* output = zeros<int>(32);
  sum_of_four<<<1, 32>>>(ramp<int>(40), output);
  return verify(output, 32, [](int i) { return 4 * i + 6; });
}
