// Backprojection for a CT scan. The lesson is in ch22-backprojection.md, beside this file.

// TODO: Decide what a thread owns, and write the kernel.

// sinogram is views x detectors, directions is views x 2, and image is size x size.
extern "C" void solve(const float* sinogram, const float* directions, float* image, int size,
                      int views, int detectors) {
  // TODO: Fill image.
}
