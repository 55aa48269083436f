// Coarsened matrix multiplication: a block computes several tiles of c from each tile of a.

constexpr int TILE = 16;
constexpr int COARSE = 4;

__global__ void coarse_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tiles[COARSE][TILE][TILE];

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE * COARSE + tx;  // The first of this thread's columns.
  int row = blockIdx.y * TILE + ty;

  float sums[COARSE] = {};
  for (int start = 0; start < k; start += TILE) {
    a_tile[ty][tx] = a[row * k + start + tx];
    for (int j = 0; j < COARSE; ++j) {
      b_tiles[j][ty][tx] = b[(start + ty) * n + column + j * TILE];
    }
    __syncthreads();

    for (int i = 0; i < TILE; ++i) {
      float from_a = a_tile[ty][i];  // Read once, and used for every sum.
      for (int j = 0; j < COARSE; ++j) {
        sums[j] += from_a * b_tiles[j][i][tx];
      }
    }
    __syncthreads();
  }
  for (int j = 0; j < COARSE; ++j) {
    c[row * n + column + j * TILE] = sums[j];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(TILE, TILE);
  dim3 blocks(n / (TILE * COARSE), m / TILE);
  coarse_matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
