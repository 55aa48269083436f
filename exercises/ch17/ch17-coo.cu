// A sparse product in COO form. The lesson is in ch17-coo.md, beside this file.

constexpr int THREADS = 256;

__global__ void spmv_coo(const int* rows, const int* columns, const float* values, const float* x,
                         float* y, int nonzeros) {
  // TODO: Add this thread's entry, times its element of x, to its element of y.
}

// The matrix is m x n. All pointers are device pointers, and y arrives holding garbage.
extern "C" void solve(const int* rows, const int* columns, const float* values, const float* x,
                      float* y, int m, int n, int nonzeros) {
  // TODO: Prepare y, and launch a thread for each entry.
}
