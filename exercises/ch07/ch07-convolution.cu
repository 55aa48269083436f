// Tiled convolution. The lesson is in ch07-convolution.md, beside this file.

// TODO: Write your kernel.

// input, filter and output are row-major device arrays.
extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  // TODO: Make output the convolution of input with filter.
}
