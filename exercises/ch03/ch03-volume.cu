// Slicing a volume. The lesson is in ch03-volume.md, beside this file.

__global__ void reslice(const float* scan, float* front, int width, int height, int depth) {
  // TODO: Work out this thread's x, y and z.

  // TODO: If that voxel exists, copy it from its place in scan to its place in front.
}

// scan has depth slices of height rows. front has height slices of depth rows.
extern "C" void solve(const float* scan, float* front, int width, int height, int depth) {
  // TODO: Choose a three-dimensional block, cover the volume with a grid, and launch reslice.
}
