// Only the column is checked.
#include "../corpus.cuh"

__global__ void fill(float* image, int width) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width)
    image[row * width + col] = 1;  // expect: out-of-bounds spare-threads "image[640]"
}

int main() {
  float* image = zeros<float>(32 * 20);
  fill<<<dim3(2, 2), dim3(16, 16)>>>(image, 32);
  return verify(image, 32 * 20, [](int) { return 1; });
}
