// The first threads have nothing `stride` places to their left.
#include "../corpus.cuh"

__global__ void scan(int* data) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = data[t];
  for (int stride = 1; stride < 64; stride *= 2) {
    __syncthreads();
    const int left = sums[t - stride];  // expect: out-of-bounds negative-index "sums[-1]"
    __syncthreads();
    sums[t] += left;
  }
  data[t] = sums[t];
}

int main() {
  int* data = ramp<int>(64);
  scan<<<1, 64>>>(data);
  return verify(data, 64, [](int i) { return i * (i + 1) / 2; });
}
