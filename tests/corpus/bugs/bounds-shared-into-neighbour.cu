// On a GPU, the row after the first tile is the second tile, so nothing faults.
#include "../corpus.cuh"

__global__ void row_above(const float* input, float* output) {
  __shared__ float tile[16][16];
  __shared__ float weights[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = input[y * 16 + x];
  weights[y][x] = 1;
  __syncthreads();
  const float below = tile[y + 1][x];  // expect: out-of-bounds tile-too-small "tile[16][0]"
  output[y * 16 + x] = below * weights[x][y];
}

int main() {
  float* output = zeros<float>(256);
  row_above<<<1, dim3(16, 16)>>>(ramp<float>(256), output);
  return verify(output, 240, [](int i) { return i + 16; });
}
