// Bias, activation and max pooling, fused: each input is read once and each output written once.

constexpr int THREADS = 256;

__device__ float leaky_relu(float value) {
  return value > 0.0f ? value : 0.1f * value;
}

__global__ void pool(const float* input, const float* bias, float* output, int outputs,
                     int channels, int height, int width, int out_height, int out_width,
                     int window) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= outputs) return;

  int left = i % out_width * window;
  int top = i / out_width % out_height * window;
  int map = i / (out_width * out_height);  // counts through all channels of all images
  int right = min(left + window, width);
  int bottom = min(top + window, height);

  float largest = -INFINITY;
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      largest = fmaxf(largest, input[(map * height + y) * width + x]);
    }
  }
  // Both steps keep values in order, so only the winner needs them.
  output[i] = leaky_relu(largest + bias[map % channels]);
}

extern "C" void solve(const float* input, const float* bias, float* output, int batch, int channels,
                      int height, int width, int window) {
  int out_height = (height + window - 1) / window;
  int out_width = (width + window - 1) / window;
  int outputs = batch * channels * out_height * out_width;
  pool<<<(outputs + THREADS - 1) / THREADS, THREADS>>>(
      input, bias, output, outputs, channels, height, width, out_height, out_width, window);
}
