// A thread for each element of the input tile, and the sum taken backwards.
constexpr int IN_TILE = 16;

__global__ void apply(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  __shared__ float tile[IN_TILE][IN_TILE];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int step = IN_TILE - 2 * radius;
  const int column = blockIdx.x * step + tx - radius;
  const int row = blockIdx.y * step + ty - radius;
  const bool inside = column >= 0 && column < width && row >= 0 && row < height;
  tile[ty][tx] = inside ? input[row * width + column] : 0;
  __syncthreads();
  if (!inside || min(tx, ty) < radius || max(tx, ty) >= IN_TILE - radius) return;
  float sum = 0;
  for (int x = radius; x >= -radius; --x) {
    for (int y = radius; y >= -radius; --y) {
      sum += __fmul_rn(filter[(y + radius) * (2 * radius + 1) + x + radius], tile[ty + y][tx + x]);
    }
  }
  output[row * width + column] = sum;
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  const int covered = IN_TILE - 2 * radius;
  const dim3 blocks((width + covered - 1) / covered, (height + covered - 1) / covered);
  apply<<<blocks, dim3(IN_TILE, IN_TILE)>>>(input, filter, output, width, height, radius);
}
