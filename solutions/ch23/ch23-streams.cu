// While one piece is computed, the next is on its way in and the last is on its way out.

constexpr int STREAMS = 4;
constexpr int PIECES = 12;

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

  cudaStream_t streams[STREAMS];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  int length = (n + PIECES - 1) / PIECES;
  for (int piece = 0; piece * length < n; ++piece) {
    int first = piece * length;
    int count = min(length, n - first);
    size_t bytes = count * sizeof(float);
    cudaStream_t stream = streams[piece % STREAMS];
    cudaMemcpyAsync(d_growth + first, growth + first, bytes, cudaMemcpyHostToDevice, stream);
    save<<<(count + 255) / 256, 256, 0, stream>>>(d_growth + first, d_balance + first, count, days);
    cudaMemcpyAsync(balance + first, d_balance + first, bytes, cudaMemcpyDeviceToHost, stream);
  }

  // Only now, with everything queued, does the host wait.
  cudaDeviceSynchronize();
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);

  cudaFree(d_growth);
  cudaFree(d_balance);
}
