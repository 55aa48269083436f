// One sweep of a stencil. The lesson is in ch08-basic.md, beside this file.

__global__ void sweep(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  // TODO: Work out this thread's point, if it has one, and that point's index.

  // TODO: Apply the stencil to an inner point, and copy any other.
}

extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  // A whole warp lies along x, so that all seven loads coalesce.
  dim3 threads(32, 4, 2);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y,
              (depth + threads.z - 1) / threads.z);
  sweep<<<blocks, threads>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
