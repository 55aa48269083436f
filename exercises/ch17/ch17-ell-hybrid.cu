// A sparse product in hybrid form. The lesson is in ch17-ell-hybrid.md, beside this file.

constexpr int THREADS = 256;

__global__ void spmv_ell(const int* columns, const float* values, const float* x, float* y, int m,
                         int width) {
  // TODO: Add up the slots of this thread's row, leaving out the padding, and store the sum.
}

__global__ void spmv_coo(const int* rows, const int* columns, const float* values, const float* x,
                         float* y, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

// The table has width * m slots, and the COO arrays `overflow` entries. y arrives holding garbage.
extern "C" void solve(const int* ell_columns, const float* ell_values, const int* coo_rows,
                      const int* coo_columns, const float* coo_values, const float* x, float* y,
                      int m, int n, int width, int overflow) {
  // TODO: Launch the kernels.
}
