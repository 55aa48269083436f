// The transpose of any matrix. The lesson is in ch06-transpose.md, beside this file.

// TODO: Write your kernel.

// input is rows x columns and output is columns x rows. Both are row-major device arrays.
extern "C" void solve(const float* input, float* output, int rows, int columns) {
  // TODO: Make output the transpose of input.
}
