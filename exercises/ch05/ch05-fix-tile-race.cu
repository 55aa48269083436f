// One run in a thousand. The lesson is in ch05-fix-tile-race.md, beside this file.
// TODO: Now and then, a few results are wrong. Find the one bug.

constexpr int TILE = 16;

// An element of a row-major matrix, or 0 beyond its edges.
__device__ float element(const float* matrix, int rows, int columns, int row, int column) {
  return (row < rows && column < columns) ? matrix[row * columns + column] : 0.0f;
}

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  a_tile[ty][tx] = element(a, m, k, row, tx);
  b_tile[ty][tx] = element(b, k, n, ty, column);
  __syncthreads();

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    // These loads are on their way while the loop below runs.
    float next_a = element(a, m, k, row, start + TILE + tx);
    float next_b = element(b, k, n, start + TILE + ty, column);

    for (int i = 0; i < TILE; ++i) {
      sum += a_tile[ty][i] * b_tile[i][tx];
    }

    a_tile[ty][tx] = next_a;
    b_tile[ty][tx] = next_b;
    __syncthreads();  // The next phase's tiles are complete.
  }
  if (row < m && column < n) {
    c[row * n + column] = sum;
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(TILE, TILE);
  dim3 blocks((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  tiled_matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
