// Ragged tiles. The lesson is in ch05-ragged-tiles.md, beside this file.

constexpr int TILE = 16;

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    // TODO: Either tile may stick out of its matrix.
    a_tile[ty][tx] = a[row * k + start + tx];
    b_tile[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();

    for (int i = 0; i < TILE; ++i) {
      sum += a_tile[ty][i] * b_tile[i][tx];
    }
    __syncthreads();
  }
  // TODO: Not every thread has an element of c.
  c[row * n + column] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: These blocks cover c only if TILE divides m and n.
  dim3 threads(TILE, TILE);
  dim3 blocks(n / TILE, m / TILE);
  tiled_matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
