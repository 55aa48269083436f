// A row of the image is `width` long, not `height`.
#include "../corpus.cuh"

__global__ void brighten(unsigned char* image, int width, int height) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  image[row * height + col] = 1;  // expect: out-of-bounds far-overrun "image["
}

int main() {
  const int width = 20, height = 60;
  unsigned char* image = zeros<unsigned char>(width * height);
  brighten<<<dim3(2, 4), dim3(16, 16)>>>(image, width, height);
  return verify(image, width * height, [](int) { return 1; });
}
