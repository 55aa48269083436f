// A seven-point stencil on a cube in shared memory, with a thread for each point of the input tile.

constexpr int IN_TILE = 8;
constexpr int OUT_TILE = IN_TILE - 2;

__device__ bool is_inside(int at, int size) {
  return at > 0 && at < size - 1;
}

__global__ void sweep(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  __shared__ float tile[IN_TILE][IN_TILE][IN_TILE];

  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int tz = threadIdx.z;
  // Blocks move on by the output tile, and begin one point early for the halo.
  int x = blockIdx.x * OUT_TILE + tx - 1;
  int y = blockIdx.y * OUT_TILE + ty - 1;
  int z = blockIdx.z * OUT_TILE + tz - 1;
  int i = (z * height + y) * width + x;

  // No inner point has a neighbour outside the volume, so those places may stay unfilled.
  bool exists = x >= 0 && x < width && y >= 0 && y < height && z >= 0 && z < depth;
  if (exists) tile[tz][ty][tx] = input[i];
  __syncthreads();

  bool is_halo = !is_inside(tx, IN_TILE) || !is_inside(ty, IN_TILE) || !is_inside(tz, IN_TILE);
  if (!exists || is_halo) return;

  float value = tile[tz][ty][tx];
  if (is_inside(x, width) && is_inside(y, height) && is_inside(z, depth)) {
    value *= w0;
    value += wx * (tile[tz][ty][tx - 1] + tile[tz][ty][tx + 1]);
    value += wy * (tile[tz][ty - 1][tx] + tile[tz][ty + 1][tx]);
    value += wz * (tile[tz - 1][ty][tx] + tile[tz + 1][ty][tx]);
  }
  output[i] = value;
}

int tiles_for(int size) {
  return (size + OUT_TILE - 1) / OUT_TILE;
}

extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  dim3 threads(IN_TILE, IN_TILE, IN_TILE);
  dim3 blocks(tiles_for(width), tiles_for(height), tiles_for(depth));
  sweep<<<blocks, threads>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
