// A sparse product for regular and skewed matrices. The lesson is in ch17-spmv.md, beside this
// file.

// TODO: Write your kernel or kernels.

// The matrix is m x n in CSR form. All pointers are device pointers, and y arrives holding garbage.
extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* x, float* y, int m, int n, int nonzeros) {
  // TODO: Make y the product of the matrix and x.
}
