// A transpose through a padded tile, whose columns are as quick to read as its rows.

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;  // Each thread moves four elements of the tile.

__global__ void transpose(const float* input, float* output, int rows, int columns) {
  // With 33 words to a row, each row starts one bank further on than the last.
  __shared__ float tile[TILE][TILE + 1];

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
