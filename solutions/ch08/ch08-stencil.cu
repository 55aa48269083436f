// A seven-point stencil, coarsened along z. A thread keeps its column in registers, and finds the
// neighbours within a plane in the cache, where the rest of its block has just put them.

constexpr int COLUMN = 8;
constexpr int BLOCK_WIDTH = 64;
constexpr int BLOCK_HEIGHT = 4;
constexpr int THREADS = BLOCK_WIDTH * BLOCK_HEIGHT;

// Being content with four blocks to an SM leaves a register for every load. Otherwise the compiler
// saves registers by waiting for some loads before it issues the next.
__global__ void __launch_bounds__(THREADS, 4)
    sweep(const float* __restrict__ input, float* __restrict__ output, int width, int height,
          int depth, float w0, float wx, float wy, float wz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int first = blockIdx.z * COLUMN;
  if (x >= width || y >= height) return;

  int plane = width * height;
  int place = y * width + x;

  // With no branch among the loads, they can all be on their way at once. So where a neighbour is
  // missing, the thread reads a point that does exist, and later ignores it.
  bool inner_column = x > 0 && x < width - 1 && y > 0 && y < height - 1;
  int step_x = inner_column ? 1 : 0;
  int step_y = inner_column ? width : 0;

  float column[COLUMN + 2];
#pragma unroll
  for (int j = 0; j < COLUMN + 2; ++j) {
    int z = min(max(first + j - 1, 0), depth - 1);
    column[j] = input[z * plane + place];
  }

  float around[COLUMN];
#pragma unroll
  for (int j = 0; j < COLUMN; ++j) {
    int i = min(first + j, depth - 1) * plane + place;
    around[j] =
        wx * (input[i - step_x] + input[i + step_x]) + wy * (input[i - step_y] + input[i + step_y]);
  }

#pragma unroll
  for (int j = 0; j < COLUMN; ++j) {
    int z = first + j;
    float swept = w0 * column[j + 1] + around[j] + wz * (column[j] + column[j + 2]);
    bool inner = inner_column && z > 0 && z < depth - 1;
    if (z < depth) output[z * plane + place] = inner ? swept : column[j + 1];
  }
}

extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  dim3 threads(BLOCK_WIDTH, BLOCK_HEIGHT);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y,
              (depth + COLUMN - 1) / COLUMN);
  sweep<<<blocks, threads>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
