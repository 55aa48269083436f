// Tiled convolution: the halo is loaded with the tile, and each thread computes a short column.

constexpr int MAX_SIDE = 9;
constexpr int PER_THREAD = 8;
constexpr int BLOCK_ROWS = 4;
constexpr int OUT_WIDTH = 64;
constexpr int OUT_HEIGHT = BLOCK_ROWS * PER_THREAD;
constexpr int THREADS = OUT_WIDTH * BLOCK_ROWS;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

template <int RADIUS>
__global__ void convolve(const float* __restrict__ input, float* __restrict__ output, int width,
                         int height) {
  constexpr int SIDE = 2 * RADIUS + 1;
  constexpr int IN_WIDTH = OUT_WIDTH + 2 * RADIUS;
  constexpr int IN_HEIGHT = OUT_HEIGHT + 2 * RADIUS;
  constexpr int ROUNDS = (IN_HEIGHT * IN_WIDTH + THREADS - 1) / THREADS;
  // The input tile, row by row, with spare room so that the last round needs no test.
  __shared__ float tile[ROUNDS * THREADS];

  int left = blockIdx.x * OUT_WIDTH;
  int top = blockIdx.y * OUT_HEIGHT;

  // Ghost cells become zeros here, so nothing below has to think about them.
#pragma unroll
  for (int round = 0; round < ROUNDS; ++round) {
    unsigned i = round * THREADS + threadIdx.y * OUT_WIDTH + threadIdx.x;
    int in_row = top - RADIUS + int(i / IN_WIDTH);
    int in_column = left - RADIUS + int(i % IN_WIDTH);
    bool inside = in_row >= 0 && in_row < height && in_column >= 0 && in_column < width;
    tile[i] = inside ? input[in_row * width + in_column] : 0.0f;
  }
  __syncthreads();

  int first = threadIdx.y * PER_THREAD;
  int column = left + threadIdx.x;
  if (column >= width || top + first >= height) return;

  float sums[PER_THREAD] = {};
#pragma unroll
  for (int x = 0; x < SIDE; ++x) {
    // One strip of pixels, held in registers, serves this column of the filter for all the sums.
    float strip[PER_THREAD + 2 * RADIUS];
#pragma unroll
    for (int i = 0; i < PER_THREAD + 2 * RADIUS; ++i) {
      strip[i] = tile[(first + i) * IN_WIDTH + threadIdx.x + x];
    }
#pragma unroll
    for (int y = 0; y < SIDE; ++y) {
#pragma unroll
      for (int i = 0; i < PER_THREAD; ++i) sums[i] += weights[y * SIDE + x] * strip[i + y];
    }
  }

#pragma unroll
  for (int i = 0; i < PER_THREAD; ++i) {
    int row = top + first + i;
    if (row < height) output[row * width + column] = sums[i];
  }
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  int side = 2 * radius + 1;
  cudaMemcpyToSymbolAsync(weights, filter, side * side * sizeof(float), 0,
                          cudaMemcpyDeviceToDevice);

  // The output tiles cover the picture.
  dim3 threads(OUT_WIDTH, BLOCK_ROWS);
  dim3 blocks((width + OUT_WIDTH - 1) / OUT_WIDTH, (height + OUT_HEIGHT - 1) / OUT_HEIGHT);
  if (radius == 1) convolve<1><<<blocks, threads>>>(input, output, width, height);
  if (radius == 2) convolve<2><<<blocks, threads>>>(input, output, width, height);
  if (radius == 3) convolve<3><<<blocks, threads>>>(input, output, width, height);
  if (radius == 4) convolve<4><<<blocks, threads>>>(input, output, width, height);
}
