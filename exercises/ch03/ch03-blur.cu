// Blur. The lesson is in ch03-blur.md, beside this file.

__global__ void blur(const unsigned char* sharp, unsigned char* blurred, int width, int height,
                     int radius) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  // TODO: Add up those pixels of the patch around (row, column) that are inside the picture.

  // TODO: Store their average.
}

extern "C" void solve(const unsigned char* sharp, unsigned char* blurred, int width, int height,
                      int radius) {
  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  blur<<<blocks, threads>>>(sharp, blurred, width, height, radius);
}
