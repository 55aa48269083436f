// The last warp of a reduction, with __syncwarp() between each read and write.
#include "../corpus.cuh"

__global__ void reduce(const int* in, int* out) {
  __shared__ volatile int sums[64];
  int t = threadIdx.x, value = in[t];
  sums[t] = value;
  __syncthreads();
  if (t >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) {
    value += sums[t + stride];
    __syncwarp();
    sums[t] = value;
    __syncwarp();
  }
  if (t == 0) *out = value;
}

int main() {
  int* out = zeros<int>(1);
  reduce<<<1, 64>>>(ramp<int>(64), out);
  return verify_value(out, 63 * 32);
}
