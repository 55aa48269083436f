// A fast seven-point stencil. The lesson is in ch08-stencil.md, beside this file.

// TODO: Write your kernel.

// input and output are device arrays in which x runs fastest, then y, then z.
extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  // TODO: Make output one sweep of input.
}
