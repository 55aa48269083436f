// a times the transpose of b. The lesson is in ch06-corner-turning.md, beside this file.

constexpr int TILE = 32;

__global__ void row_products(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    a_tile[ty][tx] = row < m && start + tx < k ? a[row * k + start + tx] : 0.0f;

    // TODO: This is right, but neighbouring threads load from different rows of b.
    b_tile[ty][tx] = column < n && start + ty < k ? b[column * k + start + ty] : 0.0f;
    __syncthreads();

    for (int i = 0; i < TILE; ++i) {
      sum += a_tile[ty][i] * b_tile[i][tx];
    }
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(TILE, TILE);
  dim3 blocks((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  row_products<<<blocks, threads>>>(a, b, c, m, n, k);
}
