// a times the transpose of b: the tile of b is loaded along its rows, and turned in shared memory.

constexpr int TILE = 32;

__global__ void row_products(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE + 1];  // Padded, because a warp stores a column of it.

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    a_tile[ty][tx] = row < m && start + tx < k ? a[row * k + start + tx] : 0.0f;

    // tx runs along a row of b, so this thread loads for another column of c than its own.
    int b_row = blockIdx.x * TILE + ty;
    b_tile[tx][ty] = b_row < n && start + tx < k ? b[b_row * k + start + tx] : 0.0f;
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
