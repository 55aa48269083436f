// The copy of the next tile starts while other warps still read this one.
#include <cuda_pipeline_primitives.h>

#include "../corpus.cuh"

__global__ void sum_mirrored(const int* in, int* out) {
  __shared__ int s[64];
  int t = threadIdx.x, sum = 0;
  for (int i = t; i < 128; i += 64) {
    __pipeline_memcpy_async(s + t, in + i, 4);  // expect: race overwrite-before-barrier "s["
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    sum += s[63 - t];
  }
  out[t] = sum;
}

int main() {
  int* out = zeros<int>(64);
  sum_mirrored<<<1, 64>>>(ramp<int>(128), out);
  return verify(out, 64, [](int i) { return 190 - 2 * i; });
}
