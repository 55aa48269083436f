// The last warp of a reduction is unrolled in the way that was safe before Volta.
#include "../corpus.cuh"

__device__ void finish(volatile int* sums, int t) {
  sums[t] += sums[t + 32];
  sums[t] += sums[t + 16];  // expect: race lockstep "partial["
  sums[t] += sums[t + 8];
  sums[t] += sums[t + 4];
  sums[t] += sums[t + 2];
  sums[t] += sums[t + 1];
}

__global__ void reduce(const int* in, int* out) {
  __shared__ int partial[64];
  int t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  if (t < 32) finish(partial, t);
  if (t == 0) *out = partial[0];
}

int main() {
  int* out = zeros<int>(1);
  reduce<<<1, 64>>>(ramp<int>(64), out);
  return verify_value(out, 63 * 32);
}
