// A sparse product in CSR form. The lesson is in ch17-csr.md, beside this file.

constexpr int THREADS = 256;

__global__ void spmv_csr(const int* row_starts, const int* columns, const float* values,
                         const float* x, float* y, int m) {
  // TODO: Add up this thread's row, and store the sum.
}

// The matrix is m x n, and row_starts has m + 1 elements. y arrives holding garbage.
extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* x, float* y, int m, int n, int nonzeros) {
  // TODO: Launch a thread for each row.
}
