// One launch, in which every slot and every entry of the overflow has a thread.

__global__ void multiply(const int* ell_columns, const float* ell_values, const int* coo_rows,
                         const int* coo_columns, const float* coo_values, const float* x, float* y,
                         int m, int width, int overflow) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread < overflow)
    atomicAdd(y + coo_rows[thread], coo_values[thread] * x[coo_columns[thread]]);
  if (thread >= m * width) return;
  int i = thread;
  if (ell_columns[i] != -1) atomicAdd(y + i % m, ell_values[i] * x[ell_columns[i]]);
}

extern "C" void solve(const int* ell_columns, const float* ell_values, const int* coo_rows,
                      const int* coo_columns, const float* coo_values, const float* x, float* y,
                      int m, int n, int width, int overflow) {
  cudaMemset(y, 0, m * sizeof(float));
  multiply<<<max(m * width, overflow) / 128 + 1, 128>>>(
      ell_columns, ell_values, coo_rows, coo_columns, coo_values, x, y, m, width, overflow);
}
