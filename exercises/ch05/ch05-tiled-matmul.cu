// Tiled matrix multiplication. The lesson is in ch05-tiled-matmul.md, beside this file.

constexpr int TILE = 16;

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: Declare a tile of a and a tile of b in shared memory.

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    // TODO: Load one element of each tile.

    // TODO: Add this pair of tiles' part of the dot product to sum.

    // TODO: Put barriers where threads must wait for each other.
  }
  c[row * n + column] = sum;
}

// a is m x k, b is k x n and c is m x n. All are row-major device arrays.
extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(TILE, TILE);
  dim3 blocks(n / TILE, m / TILE);
  tiled_matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
