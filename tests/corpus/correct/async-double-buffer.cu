// The next tile is copied into one buffer while the other is in use.
#include <cuda_pipeline_primitives.h>

#include "../corpus.cuh"

__global__ void sum_mirrored(const int* in, int* out, int tiles) {
  __shared__ int buffers[2][64];
  int t = threadIdx.x, sum = 0;
  for (int next = 0; next <= tiles; ++next) {
    if (next < tiles) __pipeline_memcpy_async(&buffers[next % 2][t], &in[next * 64 + t], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    if (next > 0) sum += buffers[(next - 1) % 2][63 - t];
    __syncthreads();
  }
  out[t] = sum;
}

int main() {
  int* out = zeros<int>(64);
  sum_mirrored<<<1, 64>>>(ramp<int>(256), out, 4);
  return verify(out, 64, [](int i) { return 636 - 4 * i; });
}
