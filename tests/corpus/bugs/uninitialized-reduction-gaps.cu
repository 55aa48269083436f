// The last block is not full, and its gaps are added too.
#include "../corpus.cuh"

__global__ void reduce(const float* input, float* total, int n) {
  __shared__ float partial[64];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (i < n) partial[t] = input[i];
  for (int stride = 32; stride > 0; stride /= 2) {
    __syncthreads();
    if (t >= stride) continue;
    partial[t] += partial[t + stride];  // expect: uninitialized partly-filled "partial[36]"
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

int main() {
  float* total = zeros<float>(1);
  reduce<<<2, 64>>>(ramp<float>(100), total, 100);
  return verify_value(total, 4950);
}
