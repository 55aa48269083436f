// Threads without an output leave before loading their part of the tiles.
#include "../corpus.cuh"

__global__ void multiply(const float* a, const float* b, float* c, int m, int k) {
  __shared__ float as[8][8], bs[8][8];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 8 + y, col = blockIdx.x * 8 + x;
  if (row >= m || col >= m) return;
  float sum = 0;
  for (int phase = 0; phase < k; phase += 8) {
    as[y][x] = a[row * k + phase + x];
    bs[y][x] = b[(phase + y) * m + col];
    __syncthreads();
    for (int j = 0; j < 8; ++j) {
      sum += as[y][j] * bs[j][x];  // expect: uninitialized tile-load-skipped
    }
    __syncthreads();
  }
  c[row * m + col] = sum;
}

int main() {
  const float* ones = upload<float>(12 * 16, [](int) { return 1; });
  float* c = zeros<float>(12 * 12);
  multiply<<<dim3(2, 2), dim3(8, 8)>>>(ones, ones, c, 12, 16);
  return verify(c, 12 * 12, [](int) { return 16; });
}
