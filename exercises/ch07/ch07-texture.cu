// Convolution through a texture. The lesson is in ch07-texture.md, beside this file.

constexpr int MAX_SIDE = 9;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(cudaTextureObject_t picture, float* output, int width, int height,
                         int radius) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      float pixel = 0.0f;  // TODO: Fetch the pixel that lies under this weight.
      sum += weights[y * side + x] * pixel;
    }
  }
  output[row * width + column] = sum;
}

cudaTextureObject_t make_texture(cudaArray_t array) {
  // TODO: Describe what is read.

  // TODO: Describe how it is read.

  cudaTextureObject_t texture = 0;
  // TODO: Create the texture object.
  return texture;
}

cudaArray_t copy_to_array(const float* input, int width, int height) {
  cudaChannelFormatDesc one_float = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &one_float, width, height);
  size_t row_bytes = width * sizeof(float);
  cudaMemcpy2DToArray(array, 0, 0, input, row_bytes, row_bytes, height, cudaMemcpyDeviceToDevice);
  return array;
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  int side = 2 * radius + 1;
  cudaMemcpyToSymbol(weights, filter, side * side * sizeof(float), 0, cudaMemcpyDeviceToDevice);
  cudaArray_t array = copy_to_array(input, width, height);
  cudaTextureObject_t picture = make_texture(array);

  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  convolve<<<blocks, threads>>>(picture, output, width, height, radius);

  cudaDeviceSynchronize();  // The texture must outlive the kernel.
  cudaDestroyTextureObject(picture);
  cudaFreeArray(array);
}
