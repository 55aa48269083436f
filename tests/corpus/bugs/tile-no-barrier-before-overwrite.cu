// The next tile is loaded while the last is in use. With these inputs the answer is always right.
#include "../corpus.cuh"

constexpr int tile = 16, n = 32;

__global__ void multiply(const float* left, const float* right, float* product) {
  __shared__ float left_tile[tile][tile], right_tile[tile][tile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int i = blockIdx.y * tile + ty, j = blockIdx.x * tile + tx;
  float dot = 0;
  for (int phase = 0; phase < n / tile; ++phase) {
    left_tile[ty][tx] = left[i * n + phase * tile + tx];
    float next = right[(phase * tile + ty) * n + j];
    right_tile[ty][tx] = next;  // expect: race overwrite-before-barrier "right_tile["
    __syncthreads();
    for (int k = 0; k < tile; ++k) dot += left_tile[ty][k] * right_tile[k][tx];
  }
  product[i * n + j] = dot;
}

int main() {
  float* twos = upload<float>(n * n, [](int) { return 2; });
  float* product = zeros<float>(n * n);
  multiply<<<dim3(2, 2), dim3(tile, tile)>>>(twos, twos, product);
  return verify(product, n * n, [](int) { return 4 * n; });
}
