// The barrier is left out once a single warp remains.
#include "../corpus.cuh"

__global__ void reduce(const float* in, float* out) {
  __shared__ float sums[128];
  int t = threadIdx.x;
  sums[t] = in[t];
  for (int stride = 64; stride > 0; stride /= 2) {
    if (stride >= 32) __syncthreads();
    if (t < stride) sums[t] += sums[t + stride];  // expect: race lockstep "sums["
  }
  if (t == 0) *out = sums[0];
}

int main() {
  float* out = zeros<float>(1);
  reduce<<<1, 128>>>(ramp<float>(128), out);
  return verify_value(out, 127 * 64);
}
