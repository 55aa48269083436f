// A Kogge-Stone scan that reads and writes one array in the same step.
#include "../corpus.cuh"

__global__ void scan(int* data) {
  __shared__ int sums[128];
  int t = threadIdx.x;
  sums[t] = data[t];
  for (int stride = 1; stride < 128; stride *= 2) {
    __syncthreads();
    if (t >= stride) sums[t] += sums[t - stride];  // expect: race in-place "sums["
  }
  data[t] = sums[t];
}

int main() {
  int* data = ramp<int>(128);
  scan<<<1, 128>>>(data);
  return verify(data, 128, [](int i) { return i * (i + 1) / 2; });
}
