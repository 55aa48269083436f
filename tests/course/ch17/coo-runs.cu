// Each thread takes a few entries backwards, and makes one atomic for each run in the same row.

constexpr int RUN = 5;

__global__ void multiply(const int* rows, const int* columns, const float* values, const float* x,
                         float* y, int nonzeros) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * RUN;
  float sum = 0.0f;
  for (int i = min(first + RUN, nonzeros) - 1; i >= first; --i) {
    sum += values[i] * x[columns[i]];
    if (i == first || rows[i - 1] != rows[i]) {
      atomicAdd(y + rows[i], sum);
      sum = 0.0f;
    }
  }
}

extern "C" void solve(const int* rows, const int* columns, const float* values, const float* x,
                      float* y, int m, int n, int nonzeros) {
  cudaMemset(y, 0, m * sizeof(float));
  multiply<<<nonzeros / (64 * RUN) + 1, 64>>>(rows, columns, values, x, y, nonzeros);
}
