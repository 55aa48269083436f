__global__ void pool_map(const float* input, const float* bias, float* output, int height,
                         int width, int window) {
  const int map = blockIdx.y * gridDim.x + blockIdx.x;
  const int rows = (height - 1) / window + 1;
  const int columns = (width - 1) / window + 1;
  for (int i = threadIdx.x; i < rows * columns; i += blockDim.x) {
    float best = -1e30f;
    for (int cell = 0; cell < window * window; ++cell) {
      const int y = min(i / columns * window + cell % window, height - 1);
      const int x = min(i % columns * window + cell / window, width - 1);
      const float value = input[(map * height + y) * width + x] + bias[blockIdx.x];
      best = fmaxf(best, fmaxf(value, value / 10));
    }
    output[map * rows * columns + i] = best;
  }
}

extern "C" void solve(const float* input, const float* bias, float* output, int batch, int channels,
                      int height, int width, int window) {
  pool_map<<<dim3(channels, batch), 32>>>(input, bias, output, height, width, window);
}
