// A tiled matrix multiplication that uses each tile without waiting for it.
#include "../corpus.cuh"

constexpr int tile = 16, n = 32;

__global__ void multiply(const float* a, const float* b, float* c) {
  __shared__ float as[tile][tile], bs[tile][tile];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    as[y][x] = a[row * n + start + x];
    bs[y][x] = b[(start + y) * n + column];
    for (int k = 0; k < tile; ++k) {
      sum += as[y][k] * bs[k][x];  // expect: race missing-barrier "bs["
    }
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main() {
  float* ones = upload<float>(n * n, [](int) { return 1; });
  float* c = zeros<float>(n * n);
  multiply<<<dim3(2, 2), dim3(tile, tile)>>>(ones, ones, c);
  return verify(c, n * n, [](int) { return n; });
}
