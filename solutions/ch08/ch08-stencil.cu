// A seven-point stencil, coarsened along z. A thread keeps its column in registers, and finds the
// neighbours within a plane in the cache, where the rest of its block has just put them.

constexpr int COLUMN = 6;
constexpr int THREADS = 512;

__global__ void __launch_bounds__(THREADS)
    sweep(const float* __restrict__ input, float* __restrict__ output, int width, int height,
          int depth, float w0, float wx, float wy, float wz) {
  // A block runs on from the end of one row into the next, so no width leaves lanes idle.
  int plane = width * height;
  int place = blockIdx.x * THREADS + threadIdx.x;
  if (place >= plane) return;
  int x = place % width;
  int y = place / width;
  int first = blockIdx.y * COLUMN;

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
  dim3 blocks((width * height + THREADS - 1) / THREADS, (depth + COLUMN - 1) / COLUMN);
  sweep<<<blocks, THREADS>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
