// Matrix multiplication. The lesson is in ch03-matmul.md, beside this file.

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: Work out which element of c is this thread's.

  // TODO: If it exists, compute its dot product and store it.
}

// a is m x k, b is k x n and c is m x n. All are row-major device arrays.
extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: Choose a block, cover c with a grid, and launch matmul.
}
