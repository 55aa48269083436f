// Colour to gray: a two-dimensional grid, with one thread for each pixel.

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  // x runs along a row, so that neighbouring threads touch neighbouring bytes.
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;

  // The grid can stick out past the right edge and past the bottom.
  if (column < width && row < height) {
    int pixel = row * width + column;
    float red = rgb[3 * pixel];
    float green = rgb[3 * pixel + 1];
    float blue = rgb[3 * pixel + 2];
    // The conversion cuts the fraction off, so adding a half rounds to the nearest.
    gray[pixel] = (unsigned char)(0.299f * red + 0.587f * green + 0.114f * blue + 0.5f);
  }
}

extern "C" void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  to_gray<<<blocks, threads>>>(rgb, gray, width, height);
}
