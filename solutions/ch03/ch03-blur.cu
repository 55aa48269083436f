// Box blur: a thread for each output pixel, which loops over the patch around it.

__global__ void blur(const unsigned char* sharp, unsigned char* blurred, int width, int height,
                     int radius) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  int sum = 0;
  int count = 0;
  for (int y = row - radius; y <= row + radius; ++y) {
    for (int x = column - radius; x <= column + radius; ++x) {
      // The thread's own pixel is inside the picture, but its neighbours need not be.
      if (y >= 0 && y < height && x >= 0 && x < width) {
        sum += sharp[y * width + x];
        ++count;
      }
    }
  }
  blurred[row * width + column] = sum / count;
}

extern "C" void solve(const unsigned char* sharp, unsigned char* blurred, int width, int height,
                      int radius) {
  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  blur<<<blocks, threads>>>(sharp, blurred, width, height, radius);
}
