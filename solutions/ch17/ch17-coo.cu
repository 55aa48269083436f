// y = A x in COO form, with a thread for each entry.

constexpr int THREADS = 256;

__global__ void spmv_coo(const int* rows, const int* columns, const float* values, const float* x,
                         float* y, int nonzeros) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= nonzeros) return;
  float product = values[i] * x[columns[i]];
  // Other entries of this row belong to other threads.
  atomicAdd(&y[rows[i]], product);
}

extern "C" void solve(const int* rows, const int* columns, const float* values, const float* x,
                      float* y, int m, int n, int nonzeros) {
  // This also gives the empty rows their result.
  cudaMemsetAsync(y, 0, m * sizeof(float));

  int blocks = (nonzeros + THREADS - 1) / THREADS;
  spmv_coo<<<blocks, THREADS>>>(rows, columns, values, x, y, nonzeros);
}
