// y = A x, with a padded column-major table for most entries and a COO list for the rest.

constexpr int THREADS = 256;

__global__ void spmv_ell(const int* columns, const float* values, const float* x, float* y, int m,
                         int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m) return;

  float sum = 0.0f;
  for (int slot = 0; slot < width; ++slot) {
    // Neighbouring rows, and so neighbouring threads, have neighbouring addresses.
    int i = slot * m + row;
    int column = columns[i];
    if (column >= 0) sum += values[i] * x[column];
  }
  y[row] = sum;
}

__global__ void spmv_coo(const int* rows, const int* columns, const float* values, const float* x,
                         float* y, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

int blocks_for(int count) {
  return (count + THREADS - 1) / THREADS;
}

extern "C" void solve(const int* ell_columns, const float* ell_values, const int* coo_rows,
                      const int* coo_columns, const float* coo_values, const float* x, float* y,
                      int m, int n, int width, int overflow) {
  // The first launch stores every element of y, and the second adds to some.
  spmv_ell<<<blocks_for(m), THREADS>>>(ell_columns, ell_values, x, y, m, width);
  if (overflow > 0) {
    spmv_coo<<<blocks_for(overflow), THREADS>>>(coo_rows, coo_columns, coo_values, x, y, overflow);
  }
}
