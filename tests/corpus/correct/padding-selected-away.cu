// Gaps are read, and then replaced.
#include "../corpus.cuh"

__global__ void reduce(const int* input, int* total, int n) {
  __shared__ int partial[64];
  const int t = threadIdx.x, valid = min(64, n - 64 * int(blockIdx.x));
  if (t < valid) partial[t] = input[blockIdx.x * 64 + t];
  for (int stride = 32; stride > 0; stride /= 2) {
    __syncthreads();
    if (t >= stride) continue;
    const int other = partial[t + stride];
    partial[t] += t + stride < valid && other > 0 ? other : 0;
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

int main() {
  int* total = zeros<int>(1);
  reduce<<<2, 64>>>(ramp<int>(70), total, 70);
  return verify_value(total, 69 * 35);
}
