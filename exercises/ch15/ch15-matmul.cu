// Fast matrix multiplication. The lesson is in ch15-matmul.md, beside this file.

// TODO: Write your kernel or kernels.

// a is m x k, b is k x n and c is m x n. All are row-major device arrays.
extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: Make c the product of a and b.
}
