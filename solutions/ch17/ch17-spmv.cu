// y = A x in CSR form. Each block takes an equal tile of the entries, wherever rows begin and end.

constexpr int THREADS = 256;
constexpr int PER_THREAD = 8;
constexpr int TILE = THREADS * PER_THREAD;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// Notes the row in which each tile begins, and clears the rows that no one tile will store.
__global__ void plan_tiles(const int* __restrict__ row_starts, int* first_rows, float* y, int m) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m) return;
  int begin = row_starts[row];
  int end = row_starts[row + 1];
  for (int tile = (begin + TILE - 1) / TILE; tile * TILE < end; ++tile) first_rows[tile] = row;
  if (begin == end || begin / TILE != (end - 1) / TILE) y[row] = 0.0f;
}

// Each lane gets the sum of its own stretch of products. The whole warp must call this.
__device__ float sum_stretch(const float* products, int begin, int end) {
  bool is_long = end - begin > WARP;
  float sum = 0.0f;
  if (!is_long) {
    for (int i = begin; i < end; ++i) sum += products[i];
  }

  // The warp does the long stretches together, one after another.
  int lane = threadIdx.x % WARP;
  for (unsigned waiting = __ballot_sync(ALL_LANES, is_long); waiting != 0; waiting &= waiting - 1) {
    int owner = __ffs(waiting) - 1;
    int owner_begin = __shfl_sync(ALL_LANES, begin, owner);
    int owner_end = __shfl_sync(ALL_LANES, end, owner);
    float part = 0.0f;
    for (int i = owner_begin + lane; i < owner_end; i += WARP) part += products[i];
    for (int mask = WARP / 2; mask > 0; mask /= 2) part += __shfl_xor_sync(ALL_LANES, part, mask);
    if (lane == owner) sum = part;
  }
  return sum;
}

__global__ void multiply_tiles(const int* __restrict__ row_starts, const int* __restrict__ columns,
                               const float* __restrict__ values, const float* __restrict__ x,
                               const int* __restrict__ first_rows, float* y, int m, int nonzeros) {
  __shared__ float products[TILE];
  int tile_start = blockIdx.x * TILE;
  int first_row = first_rows[blockIdx.x];
  int last_row = blockIdx.x + 1 < gridDim.x ? first_rows[blockIdx.x + 1] : m - 1;

  // All loads are under way before any is used. Past the end, threads repeat the last entry, which
  // saves a branch: no row adds up those products.
  int column[PER_THREAD];
  float value[PER_THREAD];
#pragma unroll
  for (int k = 0; k < PER_THREAD; ++k) {
    int i = min(tile_start + k * THREADS + (int)threadIdx.x, nonzeros - 1);
    column[k] = columns[i];
    value[k] = values[i];
  }
#pragma unroll
  for (int k = 0; k < PER_THREAD; ++k) {
    products[k * THREADS + threadIdx.x] = value[k] * x[column[k]];
  }
  __syncthreads();

  // Now a thread takes a row, or as much of it as lies in this tile.
  for (int batch = first_row; batch <= last_row; batch += THREADS) {
    int row = batch + threadIdx.x;
    int begin = row <= last_row ? row_starts[row] - tile_start : 0;
    int end = row <= last_row ? row_starts[row + 1] - tile_start : 0;
    float sum = sum_stretch(products, max(begin, 0), min(end, TILE));
    if (begin == end || begin >= TILE) continue;
    if (begin >= 0 && end <= TILE) {
      y[row] = sum;
    } else {
      atomicAdd(&y[row], sum);
    }
  }
}

extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* x, float* y, int m, int n, int nonzeros) {
  int tiles = (nonzeros + TILE - 1) / TILE;
  int* first_rows;
  cudaMallocAsync(&first_rows, tiles * sizeof(int), 0);
  plan_tiles<<<(m + THREADS - 1) / THREADS, THREADS>>>(row_starts, first_rows, y, m);
  multiply_tiles<<<tiles, THREADS>>>(row_starts, columns, values, x, first_rows, y, m, nonzeros);
  cudaFreeAsync(first_rows, 0);
}
