// Block (channel, image) fills one map of grad_input and adds its share to that channel's weights.
__global__ void backward(const float* input, const float* weights, const float* grad_output,
                         float* grad_input, float* grad_weights, int filters, int height, int width,
                         int k) {
  const int pitch = width + k - 1;
  const int plane = (height + k - 1) * pitch;
  const int start = (blockIdx.y * gridDim.x + blockIdx.x) * plane;
  grad_output += blockIdx.y * filters * height * width;
  for (int i = threadIdx.x; i < plane; i += blockDim.x) {
    const int y = i / pitch;
    const int x = i % pitch;
    float sum = 0;
    for (int row = max(0, y - k + 1); row <= min(y, height - 1); ++row) {
      for (int column = max(0, x - k + 1); column <= min(x, width - 1); ++column) {
        for (int f = 0; f < filters; ++f) {
          sum += grad_output[(f * height + row) * width + column] *
                 weights[((f * gridDim.x + blockIdx.x) * k + y - row) * k + x - column];
        }
      }
    }
    grad_input[start + i] = sum;
  }
  for (int i = threadIdx.x; i < filters * k * k; i += blockDim.x) {
    const int f = i / (k * k);
    const float* shifted = input + start + i / k % k * pitch + i % k;
    float sum = 0;
    for (int at = height * width - 1; at >= 0; --at) {
      sum += grad_output[f * height * width + at] * shifted[at / width * pitch + at % width];
    }
    atomicAdd(&grad_weights[(f * gridDim.x + blockIdx.x) * k * k + i % (k * k)], sum);
  }
}

extern "C" void solve(const float* input, const float* weights, const float* grad_output,
                      float* grad_input, float* grad_weights, int batch, int channels, int filters,
                      int height, int width, int k) {
  cudaMemset(grad_weights, 0, sizeof(float) * filters * channels * k * k);
  backward<<<dim3(channels, batch), 128>>>(input, weights, grad_output, grad_input, grad_weights,
                                           filters, height, width, k);
}
