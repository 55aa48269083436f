// Overlap copies and kernels. The lesson is in ch23-streams.md, beside this file.

__global__ void save(const float* growth, float* balance, int n, int days) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float factor = growth[i];
  float total = 0.0f;
  for (int day = 0; day < days; ++day) {
    total = total * factor + 1.0f;
  }
  balance[i] = total;
}

// growth and balance point to PINNED HOST memory.
extern "C" void solve(const float* growth, float* balance, int n, int days) {
  float* d_growth;
  float* d_balance;
  cudaMalloc(&d_growth, n * sizeof(float));
  cudaMalloc(&d_balance, n * sizeof(float));

  // TODO: Create a few streams.

  // TODO: These three steps are right, but they take turns. Cut the arrays into pieces, and queue
  // each piece's three steps in a stream, without waiting.
  cudaMemcpy(d_growth, growth, n * sizeof(float), cudaMemcpyHostToDevice);
  save<<<(n + 255) / 256, 256>>>(d_growth, d_balance, n, days);
  cudaMemcpy(balance, d_balance, n * sizeof(float), cudaMemcpyDeviceToHost);

  // TODO: Wait for the streams, and destroy them.

  cudaFree(d_growth);
  cudaFree(d_balance);
}
