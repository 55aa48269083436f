// Convolution with a cached halo. The lesson is in ch07-cached-halo.md, beside this file.

constexpr int MAX_SIDE = 9;
constexpr int TILE = 32;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(const float* input, float* output, int width, int height, int radius) {
  // TODO: Declare the tile.

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  // TODO: Fill the tile and wait for it. Think about where this return may stand.
  if (column >= width || row >= height) return;

  int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      int in_row = row - radius + y;
      int in_column = column - radius + x;
      // TODO: If this neighbour is in the tile, take it from there instead.
      if (in_row >= 0 && in_row < height && in_column >= 0 && in_column < width) {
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
