// One kernel for each operation, as with a library. The host finishes the dot products.

constexpr int LANES = 32;
constexpr int MOST_PARTS = 512;

__global__ void multiply(const int* starts, const int* columns, const float* values, const float* p,
                         float* q, int n) {
  int row = blockIdx.x * LANES + threadIdx.x;
  if (row >= n) return;
  float sum = 0.0f;
  for (int i = starts[row + 1] - 1; i >= starts[row]; --i) sum += values[i] * p[columns[i]];
  q[row] = sum;
}

__global__ void combine(float* out, const float* u, float factor, const float* v, int n) {
  int i = blockIdx.x * LANES + threadIdx.x;
  if (i < n) out[i] = u[i] + factor * v[i];
}

__global__ void dot_parts(const float* u, const float* v, float* parts, int n) {
  float sum = 0.0f;
  for (int i = blockIdx.x * LANES + threadIdx.x; i < n; i += gridDim.x * LANES) sum += u[i] * v[i];
  for (int mask = 1; mask < LANES; mask *= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* b, float* x, int n, int nonzeros) {
  float* r;
  cudaMalloc(&r, (3 * n + MOST_PARTS) * sizeof(float));
  float* p = r + n;
  float* q = p + n;
  int blocks = (n + LANES - 1) / LANES;
  auto dot = [&](const float* u, const float* v) {
    int count = min(blocks, MOST_PARTS);
    float parts[MOST_PARTS];
    dot_parts<<<count, LANES>>>(u, v, q + n, n);
    cudaMemcpy(parts, q + n, count * sizeof(float), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += parts[i];
    return sum;
  };

  cudaMemset(x, 0, n * sizeof(float));
  cudaMemcpy(r, b, n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaMemcpy(p, b, n * sizeof(float), cudaMemcpyDeviceToDevice);
  double rr = dot(r, r);
  double goal = 1e-10 * rr;
  for (int step = 0; step < 50 && rr > goal; ++step) {
    multiply<<<blocks, LANES>>>(row_starts, columns, values, p, q, n);
    float alpha = rr / dot(p, q);
    combine<<<blocks, LANES>>>(x, x, alpha, p, n);
    combine<<<blocks, LANES>>>(r, r, -alpha, q, n);
    double before = rr;
    rr = dot(r, r);
    combine<<<blocks, LANES>>>(p, r, rr / before, p, n);
  }
  cudaFree(r);
}
