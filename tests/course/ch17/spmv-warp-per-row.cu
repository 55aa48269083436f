// The lanes of a warp share a row, and combine their sums with shuffles.

__global__ void multiply(const int* starts, const int* columns, const float* values, const float* x,
                         float* y, int m) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= m) return;
  float sum = 0.0f;
  for (int i = starts[row] + threadIdx.x; i < starts[row + 1]; i += 32)
    sum += values[i] * x[columns[i]];
  for (int mask = 1; mask < 32; mask *= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
  if (threadIdx.x == 0) y[row] = sum;
}

extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* x, float* y, int m, int n, int nonzeros) {
  multiply<<<(m + 3) / 4, dim3(32, 4)>>>(row_starts, columns, values, x, y, m);
}
