// Tiles sized at run time. The lesson is in ch05-dynamic-shared.md, beside this file.

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  int tile = blockDim.x;

  // TODO: Declare the dynamic shared memory, and point a_tile and b_tile into it.

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * tile + tx;
  int row = blockIdx.y * tile + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += tile) {
    // TODO: Do one phase, as in ch05-ragged-tiles.
  }
  if (row < m && column < n) {
    c[row * n + column] = sum;
  }
}

// Large tiles save more loads, but on a thin matrix they are mostly padding.
int choose_tile(int m, int n) {
  int shorter = min(m, n);
  if (shorter >= 128) return 32;
  return shorter >= 16 ? 16 : 8;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  int tile = choose_tile(m, n);
  dim3 threads(tile, tile);
  dim3 blocks((n + tile - 1) / tile, (m + tile - 1) / tile);
  // TODO: Give each block room for its two tiles.
  tiled_matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
