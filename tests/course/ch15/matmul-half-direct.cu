#include <mma.h>

using namespace nvcuda::wmma;

__global__ void convert(const float* from, half* to) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = __float2half(from[i]);
}

__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  const int top = 16 * blockIdx.y, left = 16 * blockIdx.x;
  fragment<matrix_a, 16, 16, 16, half, row_major> x;
  fragment<matrix_b, 16, 16, 16, half, row_major> y;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  for (int i = k - 16; i >= 0; i -= 16) {
    load_matrix_sync(x, a + top * k + i, k);
    load_matrix_sync(y, b + i * n + left, n);
    mma_sync(sum, x, y, sum);
  }
  store_matrix_sync(c + top * n + left, sum, n, mem_row_major);
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  half* copies = nullptr;
  cudaMalloc(&copies, (m + n) * k * sizeof(half));
  convert<<<m * k / 256, 256>>>(a, copies);
  convert<<<k * n / 256, 256>>>(b, copies + m * k);
  multiply<<<dim3(n / 16, m / 16), 32>>>(copies, copies + m * k, c, n, k);
  cudaFree(copies);
}
