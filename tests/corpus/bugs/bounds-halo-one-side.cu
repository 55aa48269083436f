// The tile has room for the halo on one side only.
#include "../corpus.cuh"

constexpr int block = 64, radius = 3;

__global__ void smooth(const float* padded, float* output) {
  __shared__ float tile[block + radius];
  for (int k = threadIdx.x; k < block + 2 * radius; k += block) {
    tile[k] = padded[blockIdx.x * block + k];  // expect: out-of-bounds tile-too-small "tile[67]"
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * radius; ++k) sum += tile[threadIdx.x + k];
  output[blockIdx.x * block + threadIdx.x] = sum;
}

int main() {
  float* output = zeros<float>(2 * block);
  smooth<<<2, block>>>(ramp<float>(2 * block + 2 * radius), output);
  return verify(output, 2 * block, [](int i) { return 7 * (i + radius); });
}
