// Convolution with constant memory. The lesson is in ch07-constant.md, beside this file.

// TODO: Declare a constant array with room for the largest filter.

__global__ void convolve(const float* input, const float* filter, float* output, int width,
                         int height, int radius) {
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
        // TODO: Take the weight from constant memory.
        sum += filter[y * side + x] * input[in_row * width + in_column];
      }
    }
  }
  output[row * width + column] = sum;
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  // TODO: Fill the constant array. filter points to device memory.

  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  convolve<<<blocks, threads>>>(input, filter, output, width, height, radius);
}
