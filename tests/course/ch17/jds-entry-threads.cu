// Each entry finds its diagonal, and so its rank, by binary search.

__global__ void multiply(const int* order, const int* starts, const int* columns,
                         const float* values, const float* x, float* y, int diagonals) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= starts[diagonals]) return;
  int low = 0;
  for (int high = diagonals; high - low > 1;) {
    int middle = (low + high) / 2;
    if (starts[middle] <= i) {
      low = middle;
    } else {
      high = middle;
    }
  }
  atomicAdd(y + order[i - starts[low]], values[i] * x[columns[i]]);
}

extern "C" void solve(const int* order, const int* diagonal_starts, const int* columns,
                      const float* values, const float* x, float* y, int m, int n, int diagonals) {
  int nonzeros = 0;
  cudaMemcpy(&nonzeros, diagonal_starts + diagonals, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemset(y, 0, m * sizeof(float));
  multiply<<<(nonzeros + 127) / 128, 128>>>(order, diagonal_starts, columns, values, x, y,
                                            diagonals);
}
