// The transpose of any matrix: corner turning in a padded tile, with many loads in flight.

constexpr int TILE = 64;  // Global memory is read and written in stretches of 256 bytes.
constexpr int BLOCK_ROWS = 8;
constexpr int PER_THREAD = TILE / BLOCK_ROWS;

__global__ void transpose(const float* __restrict__ input, float* __restrict__ output, int rows,
                          int columns) {
  __shared__ float tile[TILE][TILE + 1];

  // Blocks that start one after another write neighbouring stretches of the output.
  int top = blockIdx.x * TILE;
  int left = blockIdx.y * TILE;
  int x = threadIdx.x;

  // All of a thread's loads are on their way before it waits for the first.
  float values[PER_THREAD];
#pragma unroll
  for (int i = 0; i < PER_THREAD; ++i) {
    int row = top + threadIdx.y + i * BLOCK_ROWS;
    values[i] = row < rows && left + x < columns ? input[row * columns + left + x] : 0.0f;
  }
#pragma unroll
  for (int i = 0; i < PER_THREAD; ++i) {
    tile[threadIdx.y + i * BLOCK_ROWS][x] = values[i];
  }
  __syncthreads();

  // The thread stores other elements than it loaded, so the bounds are the other way round.
#pragma unroll
  for (int i = 0; i < PER_THREAD; ++i) {
    int y = threadIdx.y + i * BLOCK_ROWS;
    if (left + y < columns && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
  }
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  dim3 threads(TILE, BLOCK_ROWS);
  dim3 blocks((rows + TILE - 1) / TILE, (columns + TILE - 1) / TILE);
  transpose<<<blocks, threads>>>(input, output, rows, columns);
}
