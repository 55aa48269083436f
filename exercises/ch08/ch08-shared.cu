// A stencil in shared memory. The lesson is in ch08-shared.md, beside this file.

constexpr int IN_TILE = 8;

__global__ void sweep(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  // TODO: Declare the tile, and work out which point of the volume this thread stands on.

  // TODO: Load that point if it exists, and wait for the rest of the tile.

  // TODO: Unless this thread is in the halo, write its point, reading only from the tile.
}

extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  dim3 threads(IN_TILE, IN_TILE, IN_TILE);
  dim3 blocks(1, 1, 1);  // TODO: Cover the whole volume.
  sweep<<<blocks, threads>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
