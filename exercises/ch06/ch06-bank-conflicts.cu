// A transpose through shared memory. The lesson is in ch06-bank-conflicts.md, beside this file.

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;  // Each thread moves four elements of the tile.

__global__ void transpose(const float* input, float* output, int rows, int columns) {
  // TODO: One of the two accesses to this tile makes a warp queue at a single bank. Cure that.
  __shared__ float tile[TILE][TILE];

  int left = blockIdx.x * TILE;
  int top = blockIdx.y * TILE;
  int x = threadIdx.x;

  for (int y = threadIdx.y; y < TILE; y += BLOCK_ROWS) {
    tile[y][x] = input[(top + y) * columns + left + x];
  }
  __syncthreads();

  // The tile lands at the mirrored place, and x runs along a row of the output too.
  for (int y = threadIdx.y; y < TILE; y += BLOCK_ROWS) {
    output[(left + y) * rows + top + x] = tile[x][y];
  }
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  dim3 threads(TILE, BLOCK_ROWS);
  dim3 blocks(columns / TILE, rows / TILE);
  transpose<<<blocks, threads>>>(input, output, rows, columns);
}
