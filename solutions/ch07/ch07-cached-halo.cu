// Convolution with a tile in shared memory. The halo is read from global memory, through the cache.

constexpr int MAX_SIDE = 9;
constexpr int TILE = 32;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(const float* input, float* output, int width, int height, int radius) {
  __shared__ float tile[TILE][TILE];

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  // Places beyond the picture are ghost cells, so they get zeros.
  bool inside = column < width && row < height;
  tile[ty][tx] = inside ? input[row * width + column] : 0.0f;
  __syncthreads();
  if (!inside) return;

  int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      int tile_y = ty - radius + y;
      int tile_x = tx - radius + x;
      int in_row = row - radius + y;
      int in_column = column - radius + x;
      if (tile_y >= 0 && tile_y < TILE && tile_x >= 0 && tile_x < TILE) {
        sum += weights[y * side + x] * tile[tile_y][tile_x];
      } else if (in_row >= 0 && in_row < height && in_column >= 0 && in_column < width) {
        sum += weights[y * side + x] * input[in_row * width + in_column];
      }
    }
  }
  output[row * width + column] = sum;
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  int side = 2 * radius + 1;
  cudaMemcpyToSymbol(weights, filter, side * side * sizeof(float), 0, cudaMemcpyDeviceToDevice);

  dim3 threads(TILE, TILE);
  dim3 blocks((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  convolve<<<blocks, threads>>>(input, output, width, height, radius);
}
