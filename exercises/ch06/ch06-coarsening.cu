// Coarsened matrix multiplication. The lesson is in ch06-coarsening.md, beside this file.

constexpr int TILE = 16;

__global__ void coarse_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];  // TODO: Make room for several tiles of b.

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;  // TODO: Where does a wider block begin?
  int row = blockIdx.y * TILE + ty;

  // TODO: Keep a sum for each tile of b, and use the one tile of a for all of them.
  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    a_tile[ty][tx] = a[row * k + start + tx];
    b_tile[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();

    for (int i = 0; i < TILE; ++i) {
      sum += a_tile[ty][i] * b_tile[i][tx];
    }
    __syncthreads();
  }
  c[row * n + column] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(TILE, TILE);
  dim3 blocks(n / TILE, m / TILE);  // TODO: Wider blocks are fewer.
  coarse_matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
