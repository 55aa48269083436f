// A scan's gaps only ever reach later gaps, which pass through global scratch memory unused.
#include "../corpus.cuh"

__global__ void scan(const int* input, int* scratch, int n) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  if (t < n) sums[t] = input[t];
  for (int stride = 1; stride < 64; stride *= 2) {
    __syncthreads();
    int sum;
    if (t >= stride) sum = sums[t] + sums[t - stride];
    __syncthreads();
    if (t >= stride) sums[t] = sum;
  }
  scratch[t] = sums[t];
}

__global__ void trim(const int* scratch, int* output, int n) {
  const int value = scratch[threadIdx.x];
  if (threadIdx.x < n) output[threadIdx.x] = value;
}

int main() {
  int* scratch = nullptr;
  cudaMalloc(&scratch, 64 * sizeof(int));
  int* output = zeros<int>(50);
  scan<<<1, 64>>>(ramp<int>(50), scratch, 50);
  trim<<<1, 64>>>(scratch, output, 50);
  return verify(output, 50, [](int i) { return i * (i + 1) / 2; });
}
