// The transpose of any matrix: corner turning in a padded tile, with many loads in flight.

constexpr int TILE = 64;  // Global memory is read and written in stretches of 256 bytes.
constexpr int BLOCK_ROWS = 8;

// Memory is written in sectors of 8 floats, and a sector that two blocks share costs far more than
// one that is written whole. So each stretch of the output is moved back to the start of a sector,
// and the tile holds that many more rows from above.
constexpr int SECTOR = 8;
constexpr int LOADS = (SECTOR + TILE) / BLOCK_ROWS;

__global__ void transpose(const float* __restrict__ input, float* __restrict__ output, int rows,
                          int columns) {
  __shared__ float tile[SECTOR + TILE][TILE + 1];

  // Blocks that start one after another write neighbouring stretches of the output.
  int top = blockIdx.x * TILE - SECTOR;
  int left = blockIdx.y * TILE;
  int x = threadIdx.x;
  auto exists = [&](int row, int column) { return row >= 0 && row < rows && column < columns; };

  // All of a thread's loads are on their way before it waits for the first.
  float values[LOADS];
#pragma unroll
  for (int i = 0; i < LOADS; ++i) {
    int row = top + threadIdx.y + i * BLOCK_ROWS;
    values[i] = exists(row, left + x) ? input[row * columns + left + x] : 0.0f;
  }
#pragma unroll
  for (int i = 0; i < LOADS; ++i) {
    tile[threadIdx.y + i * BLOCK_ROWS][x] = values[i];
  }
  __syncthreads();

  // The thread stores other elements than it loaded, so the bounds are the other way round.
#pragma unroll
  for (int i = 0; i < TILE / BLOCK_ROWS; ++i) {
    int y = threadIdx.y + i * BLOCK_ROWS;
    int line = (left + y) * rows;
    int place = SECTOR - line % SECTOR + x;
    if (exists(top + place, left + y)) output[line + top + place] = tile[place][y];
  }
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  int reach = rows + (rows % SECTOR == 0 ? 0 : SECTOR - 1);  // the last stretches move back too
  dim3 threads(TILE, BLOCK_ROWS);
  dim3 blocks((reach + TILE - 1) / TILE, (columns + TILE - 1) / TILE);
  transpose<<<blocks, threads>>>(input, output, rows, columns);
}
