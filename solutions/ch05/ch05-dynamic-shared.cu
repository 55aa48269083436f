// Tiled matrix multiplication with tiles in dynamic shared memory, sized at the launch.

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  int tile = blockDim.x;

  // There is only one dynamic array, so the two tiles share it.
  extern __shared__ float memory[];
  float* a_tile = memory;
  float* b_tile = memory + tile * tile;

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * tile + tx;
  int row = blockIdx.y * tile + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += tile) {
    a_tile[ty * tile + tx] = (row < m && start + tx < k) ? a[row * k + start + tx] : 0.0f;
    b_tile[ty * tile + tx] = (start + ty < k && column < n) ? b[(start + ty) * n + column] : 0.0f;
    __syncthreads();

    for (int i = 0; i < tile; ++i) {
      sum += a_tile[ty * tile + i] * b_tile[i * tile + tx];
    }
    __syncthreads();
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
  size_t bytes = 2 * tile * tile * sizeof(float);
  tiled_matmul<<<blocks, threads, bytes>>>(a, b, c, m, n, k);
}
