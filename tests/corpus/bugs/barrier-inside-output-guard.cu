// Threads without an output skip the tile's load and the first barrier.
#include "../corpus.cuh"

__global__ void dot_rows(const float* weights, float* out, int rows) {
  __shared__ float tile[64];
  int row = threadIdx.x;
  float sum = 0;
  if (row < rows) {
    tile[row] = weights[row];
    __syncthreads();  // expect: barrier divergent-barrier
    for (int k = 0; k < 64; ++k) sum += tile[k];
  }
  __syncthreads();
  if (row < rows) out[row] = sum;
}

int main() {
  float* out = zeros<float>(32);
  dot_rows<<<1, 64>>>(ramp<float>(64), out, 32);
  return verify(out, 32, [](int) { return 63 * 32; });
}
