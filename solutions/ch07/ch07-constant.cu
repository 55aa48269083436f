// Convolution in two dimensions, with the filter in constant memory.

constexpr int MAX_SIDE = 9;

// Room for the largest filter. A smaller one fills the beginning, with its own row length.
__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(const float* input, float* output, int width, int height, int radius) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      int in_row = row - radius + y;
      int in_column = column - radius + x;
      if (in_row >= 0 && in_row < height && in_column >= 0 && in_column < width) {
        sum += weights[y * side + x] * input[in_row * width + in_column];
      }
    }
  }
  output[row * width + column] = sum;
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  int side = 2 * radius + 1;
  cudaMemcpyToSymbol(weights, filter, side * side * sizeof(float), 0, cudaMemcpyDeviceToDevice);

  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  convolve<<<blocks, threads>>>(input, output, width, height, radius);
}
