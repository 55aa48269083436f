// y = A x in CSR form, with a thread for each row.

constexpr int THREADS = 256;

__global__ void spmv_csr(const int* row_starts, const int* columns, const float* values,
                         const float* x, float* y, int m) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m) return;

  // A row stops where the next one begins. For an empty row the loop does not run.
  int end = row_starts[row + 1];
  float sum = 0.0f;
  for (int i = row_starts[row]; i < end; ++i) {
    sum += values[i] * x[columns[i]];
  }
  y[row] = sum;
}

extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* x, float* y, int m, int n, int nonzeros) {
  int blocks = (m + THREADS - 1) / THREADS;
  spmv_csr<<<blocks, THREADS>>>(row_starts, columns, values, x, y, m);
}
