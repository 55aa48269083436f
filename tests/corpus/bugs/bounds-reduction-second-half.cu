// Each thread adds two elements, and only the first is checked.
#include "../corpus.cuh"

__global__ void add_pairs(const int* input, int* total, int n) {
  const int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int other = input[i + blockDim.x];  // expect: out-of-bounds spare-threads "input[230]"
  atomicAdd(total, input[i] + other);
}

int main() {
  int* total = zeros<int>(1);
  add_pairs<<<2, 64>>>(ramp<int>(230), total, 230);
  return verify_value(total, 229 * 115);
}
