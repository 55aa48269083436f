// A convolutional layer's forward pass, with one thread for each output.

constexpr int THREADS = 256;

__global__ void conv_layer(const float* input, const float* weights, float* output, int batch,
                           int channels, int filters, int height, int width, int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= batch * filters * height * width) return;

  // x changes fastest, so a warp reads neighbouring inputs and writes neighbouring outputs.
  int x = i % width;
  int y = i / width % height;
  int filter = i / (width * height) % filters;
  int image = i / (width * height * filters);

  int in_height = height + k - 1;
  int in_width = width + k - 1;
  float sum = 0.0f;
  for (int channel = 0; channel < channels; ++channel) {
    const float* map = input + (image * channels + channel) * in_height * in_width;
    const float* square = weights + (filter * channels + channel) * k * k;
    for (int p = 0; p < k; ++p) {
      for (int q = 0; q < k; ++q) {
        sum += map[(y + p) * in_width + x + q] * square[p * k + q];
      }
    }
  }
  output[i] = sum;
}

extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  int outputs = batch * filters * height * width;
  conv_layer<<<(outputs + THREADS - 1) / THREADS, THREADS>>>(input, weights, output, batch,
                                                             channels, filters, height, width, k);
}
